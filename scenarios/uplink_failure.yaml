# What happens to transfers between two racks when one of four uplinks fails halfway?
#
# After 4 us of latency, four flows move 50 MB each at 25 GB/s (2000 us), and the other 50 MB at three
# quarters of that (2666.667 us).
name: uplink-failure
chip: ideal
servers: 8
fabric: {kind: leaf_spine, servers_per_leaf: 4, spines: 4, routing: spray}
workload:
  - {op: batch_send_recv, bytes: 100MB, pairs: [[0, 4], [1, 5], [2, 6], [3, 7]]}
faults:
  - {at: 2004us, link: leaf0-spine2, down: true}
expect: {time: 4670.667us, within: 0.1%}
