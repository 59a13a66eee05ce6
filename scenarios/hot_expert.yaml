# How much does one popular expert delay a mixture-of-experts dispatch?
#
# Rank 0's port takes in 3 x 50 MB at 25 GB/s: 6000 us, and 2 us of latency. The same tokens spread evenly
# would take 2402 us.
name: hot-expert
chip: ideal
servers: 4
workload:
  - {op: all_to_all_v, matrix: hot_expert.csv, dtype: bf16}
expect: {time: 6002us, within: 0.01%}
