# Ascend 910 (Atlas training series): two HCCS meshes of four devices, joined by PCIe.
format: 1
name: "910"
aliases: [910A, Ascend910, Ascend910A, 910ProA, 910ProB, 910PremiumA, Ascend910ProA, Ascend910ProB, Ascend910PremiumA]
family: "910"
devices_per_server: 8
max_devices_per_server: 8
mesh: {devices: 4, type: HCCS, bandwidth: 18GB/s, latency: 0.5us}   # msprof's nominal rate; latency assumed
switch: {type: PCIE, bandwidth: 20GB/s, latency: 0.5us}             # msprof's nominal rate; latency assumed
nic: {type: ROCE, bandwidth: 100Gbps, latency: 3us}                 # with the doorbell, the profiler's 7 us a send
device:
  remote_notify: 1us          # HCCL's profiler estimate
  doorbell: 1us               # assumed
  sdma_setup: 0.6us           # HCCL's profiler estimate
  kernel_setup: 0.6us         # HCCL's profiler estimate
  copy: 585GB/s               # HCCL's selector constant for A3
  kernel_reduce: 10GB/s       # HCCL's profiler estimate
  rdma_efficiency: 96%        # HCCL's profiler estimate: 12 of 12.5 GB/s
expansion:
  host: {per_task: 0.5us}     # HCCL's profiler estimate for a notify on the chip
  ai_cpu: {per_task: 0.5us}
  aiv: {per_task: 0.5us}
