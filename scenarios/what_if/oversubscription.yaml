# For 1,024 A2 devices, is 2:1 oversubscription acceptable? Run it with `hcclsim sweep`.
#
# At any ratio a NIC sends 2 x 127/128 of its 16 MiB at 25 GB/s or less, which takes 1331 us.
name: what-if-oversubscription
chip: a2
servers: 128
fabric: {kind: leaf_spine, servers_per_leaf: 4, oversubscription: 2}
workload:
  - {name: gradients, op: all_reduce, bytes: 128MiB}
expect: {min_time: 1331us}
sweep:
  fabric.routing: [ecmp, spray]
  fabric.oversubscription: [1, 2, 4]
  seed: 1..8
