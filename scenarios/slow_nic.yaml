# One NIC has come up at half its rate. How much does the whole job lose?
#
# Every step of a ring waits for its slowest link: 14 x (2 us + 32 MiB / 12.5 GB/s), twice the healthy time.
name: slow-nic
chip: ideal
servers: 8
workload:
  - {op: all_reduce, bytes: 256MiB, algorithm: ring}
faults:
  - {link: rank3-switch, bandwidth: 50%}
expect: {time: 37608.964us, within: 0.01%}
