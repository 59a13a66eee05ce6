# What does 2:1 oversubscription cost an all-to-all? Compare with --set fabric.oversubscription=1.
#
# Each leaf sends 4 x 12 blocks of 4 MiB through 50 GB/s of uplinks: 4026.532 us, and 4 us of latency.
name: oversubscription
chip: ideal
servers: 16
fabric: {kind: leaf_spine, servers_per_leaf: 4, spines: 2, oversubscription: 2, routing: spray}
workload:
  - {op: all_to_all, bytes: 64MiB, algorithm: mesh}
expect: {time: 4030.532us, within: 0.01%}
