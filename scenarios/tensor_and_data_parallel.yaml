# Do tensor-parallel and data-parallel all-reduces slow each other down?
#
# No: the first stay on a server's switch, 6 x (2 us + 16 MiB / 25 GB/s) = 4038.532 us, while the second use
# the NICs, 2 x (2 us + 64 MiB / 25 GB/s) = 5372.709 us.
name: tensor-and-data-parallel
chip: ideal
servers: 2
devices_per_server: 4
groups: {tp0: 0-3, tp1: 4-7, dp0: [0, 4], dp1: [1, 5], dp2: [2, 6], dp3: [3, 7]}
workload:
  - &tp {op: all_reduce, group: tp0, bytes: 64MiB}
  - {<<: *tp, group: tp1}
  - &dp {op: all_reduce, group: dp0, bytes: 128MiB, stream: 1}
  - {<<: *dp, group: dp1}
  - {<<: *dp, group: dp2}
  - {<<: *dp, group: dp3}
expect: {time: 5372.709us, within: 0.01%}
