# Ascend 950 (A5): a UB mesh of eight devices, and eight more ports from each to a UB switch.
# Rates and task costs are those of HCCL's cost model, at 56 GB/s a port. Latencies are assumed.
format: 1
name: "950"
aliases: [A5, "910_95", 950PR, 950DT, Ascend950, Ascend950PR, Ascend950DT, Ascend910_95, Atlas A5]
family: "950"
devices_per_server: 8
max_devices_per_server: 64
mesh: {devices: 8, type: UB, bandwidth: 56GB/s, latency: 0.5us}
switch: {type: UB, bandwidth: 448GB/s, latency: 0.5us}
nic: {type: UB, bandwidth: 448GB/s, latency: 1us}
device:
  copy: 750GB/s
  kernel_reduce: 483GB/s
expansion:
  host: {per_task: 2us}
  ai_cpu: {per_task: 2us}
  aiv: {per_task: 1us}
