# Ascend 910_93 (Atlas A3): two dies a package over SIO, and an HCCS switch that spans the superpod.
format: 1
name: a3
aliases: [910C, "910_93", Ascend910C, Ascend910_93, Ascend910_9391, Ascend910_9392, Ascend910_9381,
          Ascend910_9382, Ascend910_9372, Ascend910_9362, Atlas A3]
family: a3
devices_per_server: 16
max_devices_per_server: 16
mesh: {devices: 2, type: SIO, bandwidth: 160GB/s, latency: 0.2us}
switch: {type: HCCS_SW, bandwidth: 122GB/s, latency: 0.3us, spans_superpod: true}
nic: {type: ROCE, bandwidth: 200Gbps, latency: 3us}
device:
  remote_notify: 0.4us
  doorbell: 1us
  sdma_setup: 0.2us
  kernel_setup: 0.6us
  copy: 625GB/s
  kernel_reduce: 10GB/s
  inline_reduce_efficiency: 99%
  rdma_efficiency: 95%
expansion:
  host: {per_task: 0.5us}
  ai_cpu: {call_start: 5us, expand_per_call: 140us, expand_per_task: 0.13us, per_task: 0.9us}
  aiv: {call_start: 1.5us, per_task: 0.03us, local_notify: 0.2us, stream_rate_direct: 45GB/s, stream_rate_switched: 25GB/s}
