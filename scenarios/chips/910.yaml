# Ascend 910 (Atlas training series): two HCCS meshes of four devices, joined by PCIe.
format: 1
name: "910"
aliases: [910A, Ascend910, Ascend910A, 910ProA, 910ProB, 910PremiumA, Ascend910ProA, Ascend910ProB, Ascend910PremiumA]
family: "910"
devices_per_server: 8
max_devices_per_server: 8
mesh: {devices: 4, type: HCCS, bandwidth: 14GB/s, latency: 0.5us}
switch: {type: PCIE, bandwidth: 14GB/s, latency: 0.5us}
nic: {type: ROCE, bandwidth: 100Gbps, latency: 3us}
device:
  remote_notify: 0.25us
  doorbell: 1us
  sdma_setup: 0.6us
  kernel_setup: 0.6us
  copy: 270GB/s
  kernel_reduce: 10GB/s
  rdma_efficiency: 96%
expansion:
  host: {per_task: 0.1us}
