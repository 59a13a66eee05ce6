# Ascend 910B (Atlas A2): an HCCS mesh of eight devices. The 16-device box joins two of them by PCIe.
format: 1
name: a2
aliases: [910B, 910B1, 910B2, 910B2C, 910B3, 910B4, Ascend910B, Ascend910B1, Ascend910B2, Ascend910B2C,
          Ascend910B3, Ascend910B4, Atlas A2]
family: a2
devices_per_server: 8
max_devices_per_server: 16
mesh: {devices: 8, type: HCCS, bandwidth: 18.3GB/s, latency: 0.5us}   # HCCL's selector constant; latency assumed
switch: {type: PCIE, bandwidth: 54.4GB/s, latency: 0.5us}             # HCCL's selector constant; latency assumed
nic: {type: ROCE, bandwidth: 200Gbps, latency: 3us}                   # with the doorbell, the profiler's 7 us a send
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
