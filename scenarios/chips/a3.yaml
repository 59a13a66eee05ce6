# A chip profile from `hcclsim calibrate`. A cost that is not listed takes no time.
format: 1
name: a3
aliases: ["910C", "910_93", Ascend910C, Ascend910_93, Ascend910_9391, Ascend910_9392, Ascend910_9381,
          Ascend910_9382, Ascend910_9372, Ascend910_9362, Atlas A3]
description: "Ascend 910_93 (Atlas A3): two dies a package over SIO, and an HCCS switch that spans the superpod."
family: a3
devices_per_server: 16                 # Unless a scenario says otherwise
max_devices_per_server: 16             # In the largest server

device:
  remote_notify: 0.82us                # Setting a peer's notify
  doorbell: 1us                        # Handing a work request to the NIC
  kernel_setup: 0.6us                  # Before a reduce kernel moves its first byte
  copy: 642.8GB/s                      # Copies within the device, which share it
  kernel_reduce: 10GB/s                # Reductions that SDMA cannot do
  rdma_efficiency: 95%                 # Payload bytes over wire bytes

expansion:
  host:
    host_per_call: 34.54us             # On the host, which runs ahead of the device, for each call
    host_per_task: 0.934us             # On the host, for each task
    call_start: 16.36us                # On the stream, before a call's first task
    per_task: 0.75us                   # On its stream, for each task
    local_notify: 4.119us              # To signal another stream of the device; a master starts its slaves one by one
  ai_cpu:
    host_per_call: 34.54us             # On the host, which runs ahead of the device, for each call
    call_start: 2.107us                # On the stream, before a call's first task
    expand_per_call: 141.9us           # On the AI CPU, beside the running tasks, for each call
    expand_per_task: 0.124us           # On the AI CPU, for each task
    per_task: 0.87us                   # On its stream, for each task
  aiv:
    host_per_call: 34.54us             # On the host, which runs ahead of the device, for each call
    call_start: 1.27us                 # On the stream, before a call's first task
    local_notify: 0.21us               # To signal another stream of the device; a master starts its slaves one by one
    stream_rate_direct: 49.24GB/s      # The most that one stream moves over a direct link
    stream_rate_switched: 28GB/s       # The most that one stream moves through a switch

nic:
  bandwidth: 25GB/s                    # Of one link, in each direction
  latency: 3us                         # Of one link
  type: ROCE                           # As HCCL's profiler names it

mesh:
  devices: 2                           # Each block of this many has a link for every pair
  bandwidth: 159.5GB/s                 # Of one link, in each direction
  latency: 0.2us                       # Of one link
  type: SIO                            # As HCCL's profiler names it

switch:
  bandwidth: 128.9GB/s                 # Of one link, in each direction
  latency: 0.395us                     # Of one link
  type: HCCS_SW                        # As HCCL's profiler names it
  spans_superpod: true                 # It joins the servers of a superpod too

# Where each number comes from.
sources:
  device.remote_notify: fitted to the A3 kernel times of msmodeling
  device.doorbell: assumed
  device.kernel_setup: HCCL's profiler estimate
  device.copy: fitted to the A3 kernel times of msmodeling
  device.kernel_reduce: HCCL's profiler estimate
  device.rdma_efficiency: "23.8 of 25 GB/s in the benchmarks of cann/hixl"
  expansion.host.host_per_call: taken from a2
  expansion.host.host_per_task: taken from a2
  expansion.host.call_start: taken from a2
  expansion.host.per_task: taken from a2
  expansion.host.local_notify: taken from a2
  expansion.ai_cpu.host_per_call: taken from a2
  expansion.ai_cpu.call_start: fitted to the A3 kernel times of msmodeling
  expansion.ai_cpu.expand_per_call: fitted to the A3 kernel times of msmodeling
  expansion.ai_cpu.expand_per_task: fitted to the A3 kernel times of msmodeling
  expansion.ai_cpu.per_task: fitted to the A3 kernel times of msmodeling
  expansion.aiv.host_per_call: taken from a2
  expansion.aiv.call_start: fitted to the A3 kernel times of msmodeling
  expansion.aiv.local_notify: fitted to the A3 kernel times of msmodeling
  expansion.aiv.stream_rate_direct: fitted to the A3 kernel times of msmodeling
  expansion.aiv.stream_rate_switched: fitted to the A3 kernel times of msmodeling
  nic.bandwidth: the line rate
  nic.latency: taken from a2
  mesh.bandwidth: fitted to the A3 kernel times of msmodeling
  mesh.latency: assumed
  switch.bandwidth: fitted to the A3 kernel times of msmodeling
  switch.latency: fitted to the A3 kernel times of msmodeling

# What the numbers were fitted to. A result outside these ranges is marked as extrapolated.
measured:
  source: the A3 kernel times of msmodeling
  timings: 384
  median_error: 5.6%
  ranks: [2, 16]
  servers: [1, 1]
  bytes: [128 B, 8 GiB]
  ops: [all_reduce, reduce_scatter, all_gather, all_to_all]
  expansion: [aiv]
  host_time: false
