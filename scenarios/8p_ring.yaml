# How long does a gradient all-reduce take on one Ascend 910 server? HCCL runs four rings at once over its
# eight devices.
#
# Each ring moves 14 slices of 200 MiB / 32 over a PCIe link, whose raw 32 GB/s makes 2.86 ms the floor.
# A MindSpore profile of such a server shows at most 11.4 ms for a slightly larger buffer.
name: 8p-ring
chip: "910"
servers: 1
workload:
  - {op: all_reduce, bytes: 200MiB, dtype: fp32}
expect: {min_time: 2.86ms, max_time: 11.4ms}
