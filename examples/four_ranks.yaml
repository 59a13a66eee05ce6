chip: a2
devices_per_server: 4
workload:
  - {op: all_gather, bytes: 4000, algorithm: my_ring}
