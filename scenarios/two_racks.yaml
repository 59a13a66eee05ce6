# What does a job's own rank table get from two racks with thin RoCE uplinks?
#
# The rings between the servers carry 1.5 x 256 MiB out of each rack. That takes 16.1 ms if ECMP spreads them
# over both uplinks, and 32.2 ms if it puts all on one. Inside a server, 2 x 64 MiB cross each HCCS link:
# under 17 ms at any rate from 8 GB/s up.
name: two-racks
chip: a2
rank_table: two_racks.json
fabric:
  kind: leaf_spine
  servers_per_leaf: 2
  spines: 2
  link: {bandwidth: 200Gbps, latency: 1us}
  uplink: {bandwidth: 100Gbps, latency: 1us}
  routing: ecmp
workload:
  - {op: all_reduce, bytes: 256MiB, dtype: fp16, algorithm: [mesh, ring]}
expect: {min_time: 16.1ms, max_time: 50ms}
