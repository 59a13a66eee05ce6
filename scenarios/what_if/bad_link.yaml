# For 1,024 A2 devices, what does one bad link cost? Run it with `hcclsim sweep`.
#
# Rank 0 sends 2 x 127/128 of its 16 MiB through a link left with 6.25 GB/s, which takes 5326 us.
name: what-if-bad-link
chip: a2
servers: 128
fabric: {kind: leaf_spine, servers_per_leaf: 4}
workload:
  - {name: gradients, op: all_reduce, bytes: 128MiB}
faults: [{link: rank0-leaf0, bandwidth: 25%}]
expect: {min_time: 5326us}
sweep:
  faults:
    - []
    - [{link: leaf0-spine0, down: true}]
    - [{link: leaf0-spine0, bandwidth: 25%}]
    - [{link: rank0-leaf0, bandwidth: 25%}]
  seed: 1..8
