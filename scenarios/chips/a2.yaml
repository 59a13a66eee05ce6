# Ascend 910B (Atlas A2): an HCCS mesh of eight devices. The 16-device box joins two of them by PCIe.
format: 1
name: a2
aliases: [910B, 910B1, 910B2, 910B2C, 910B3, 910B4, Ascend910B, Ascend910B1, Ascend910B2, Ascend910B2C,
          Ascend910B3, Ascend910B4, Atlas A2]
family: a2
devices_per_server: 8
max_devices_per_server: 16
mesh: {devices: 8, type: HCCS, bandwidth: 19.3GB/s, latency: 0.5us}
switch: {type: PCIE, bandwidth: 54.4GB/s, latency: 0.5us}
nic: {type: ROCE, bandwidth: 200Gbps, latency: 3us}
device:
  remote_notify: 0.7us
  doorbell: 1us
  sdma_setup: 0.6us
  kernel_setup: 0.6us
  copy: 650GB/s
  kernel_reduce: 10GB/s
  inline_reduce_efficiency: 95%
  unaligned_overhead: 17%
  rdma_efficiency: 97%
expansion:
  host: {host_per_call: 30us, host_per_task: 0.7us, call_start: 8us, per_task: 0.6us, local_notify: 4us}
  ai_cpu: {per_task: 0.5us}
  aiv: {per_task: 0.03us}
