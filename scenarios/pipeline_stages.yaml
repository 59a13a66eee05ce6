# How long does the first micro-batch take to fill a pipeline of three stages?
#
# Three stages of 2 ms, and two hand-overs of 2 us + 25 MB / 25 GB/s.
name: pipeline-stages
chip: ideal
servers: 3
workload:
  - {op: compute, ranks: 0, time: 2ms}
  - {op: send, ranks: 0, peer: 1, bytes: 25MB}
  - {op: recv, ranks: 1, peer: 0, bytes: 25MB}
  - {op: compute, ranks: 1, time: 2ms}
  - {op: send, ranks: 1, peer: 2, bytes: 25MB}
  - {op: recv, ranks: 2, peer: 1, bytes: 25MB}
  - {op: compute, ranks: 2, time: 2ms}
expect: {time: 8004us, within: 0.01%}
