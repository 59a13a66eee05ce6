# A NIC is down for the first 30 us of every 100 us. How long does a 1 ms transfer take?
#
# 98 us of it pass before the first outage, 70 us in each of 12 periods, and 62 us after the 13th outage.
name: flapping-nic
chip: ideal
servers: 2
workload:
  - {op: batch_send_recv, pairs: [[0, 1]], bytes: 25MB}
faults:
  - {nic: 0, down: true, at: 100us, every: 100us, for: 30us}
expect: {time: 1392us, within: 0.01%}
