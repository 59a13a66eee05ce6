# The NICs of one server run at 56%, and all 32 ranks are slower for it. `run --why` names that server.
#
# Every step of a ring waits for its slowest link: 62 x (2 us + 8 MiB / 14 GB/s).
name: slow-server
chip: ideal
servers: 4
devices_per_server: 8
workload:
  - {op: all_reduce, bytes: 256MiB, algorithm: ring}
faults:
  - {server: 2, bandwidth: 56%}
expect: {time: 37273.55us, within: 0.01%}
