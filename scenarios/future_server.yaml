# What would a server with a full mesh of sixteen devices and 50 GB/s links give?
#
# Two phases, each with one slice on every link: 2 x (0.5 us + 16 MiB / 50 GB/s).
name: future-server
chip:
  base: ideal
  name: mesh16
  devices_per_server: 16
  mesh: {devices: 16, bandwidth: 50GB/s, latency: 0.5us}
  switch: null
servers: 1
workload:
  - {op: all_reduce, bytes: 256MiB, algorithm: mesh}
expect: {time: 672.089us, within: 0.01%}
