# Ascend 910_93 (Atlas A3): two dies a package over SIO, and an HCCS switch that spans the superpod.
format: 1
name: a3
aliases: [910C, "910_93", Ascend910C, Ascend910_93, Ascend910_9391, Ascend910_9392, Ascend910_9381,
          Ascend910_9382, Ascend910_9372, Ascend910_9362, Atlas A3]
family: a3
devices_per_server: 16
max_devices_per_server: 16
mesh: {devices: 2, type: SIO, bandwidth: 204GB/s, latency: 0.5us}   # HCCL's selector constant; latency assumed
# Seven switch planes at the selector's 18.3 GB/s; latency assumed.
switch: {type: HCCS_SW, bandwidth: 128.1GB/s, latency: 0.5us, spans_superpod: true}
nic: {type: ROCE, bandwidth: 200Gbps, latency: 3us}                 # with the doorbell, the profiler's 7 us a send
device:
  remote_notify: 1us          # HCCL's profiler estimate
  doorbell: 1us               # assumed
  sdma_setup: 0.6us           # HCCL's profiler estimate
  kernel_setup: 0.6us         # HCCL's profiler estimate
  copy: 585GB/s               # HCCL's selector constant
  kernel_reduce: 10GB/s       # HCCL's profiler estimate
  rdma_efficiency: 96%        # HCCL's profiler estimate: 12 of 12.5 GB/s
expansion:
  host: {per_task: 0.5us}     # HCCL's profiler estimate for a notify on the chip
  ai_cpu: {per_task: 0.5us}
  aiv: {per_task: 0.5us}
