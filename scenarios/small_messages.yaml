# How much does the algorithm matter for a small all-reduce on many ranks?
#
# Both send 2 x 63 KiB a rank, in 5.161 us. The ring adds 126 steps of 2 us, and halving-doubling 12.
name: small-messages
chip: ideal
servers: 64
workload:
  - {op: all_reduce, bytes: 64KiB, algorithm: ring}
  - {op: all_reduce, bytes: 64KiB, algorithm: hd}
expect: {time: 286.322us, within: 0.01%}
