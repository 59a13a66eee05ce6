# Is an all-to-all faster inside one A3 superpod than RoCE could ever make it? Compare with
# --set servers_per_superpod=1.
#
# Half of each rank's 256 MiB leaves its server. A 200 Gb/s NIC would need 5.368 ms for that alone.
name: superpod
chip: a3
servers: 2
workload:
  - {op: all_to_all, bytes: 256MiB, dtype: bf16}
expect: {max_time: 5.368ms}
