# For 1,024 A2 devices, does rail beat leaf-spine? Run it with `hcclsim sweep`.
#
# Both have 32 devices on a leaf, and so the same switches and ports. On either, a NIC sends 2 x 127/128 of its
# 16 MiB at 25 GB/s or less, which takes 1331 us.
name: what-if-rail
chip: a2
servers: 128
fabric: {kind: rail}
workload:
  - {name: gradients, op: all_reduce, bytes: 128MiB}
expect: {min_time: 1331us}
sweep:
  fabric.oversubscription: [1, 2]
  fabric.kind: [leaf_spine, rail]
  seed: 1..8
