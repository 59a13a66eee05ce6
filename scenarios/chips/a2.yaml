# A chip profile from `hcclsim calibrate`. A cost that is not listed takes no time.
format: 1
name: a2
aliases: ["910B", "910B1", "910B2", "910B2C", "910B3", "910B4", Ascend910B, Ascend910B1, Ascend910B2,
          Ascend910B2C, Ascend910B3, Ascend910B4, Atlas A2]
description: "Ascend 910B (Atlas A2): an HCCS mesh of eight devices. The 16-device box joins two of them by PCIe."
family: a2
devices_per_server: 8                  # Unless a scenario says otherwise
max_devices_per_server: 16             # In the largest server

device:
  remote_notify: 0.7us                 # Setting a peer's notify
  doorbell: 1us                        # Handing a work request to the NIC
  sdma_setup: 0.6us                    # Before an SDMA task moves its first byte
  kernel_setup: 0.6us                  # Before a reduce kernel moves its first byte
  copy: 645GB/s                        # Copies within the device, which share it
  kernel_reduce: 10GB/s                # Reductions that SDMA cannot do
  inline_reduce_efficiency: 93.6%      # The rate of a reducing SDMA task over that of a copy
  rdma_efficiency: 97.2%               # Payload bytes over wire bytes
  unaligned_overhead: 15.6%            # Extra SDMA traffic when addresses differ modulo 16 KiB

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

nic:
  bandwidth: 25GB/s                    # Of one link, in each direction
  latency: 3us                         # Of one link
  type: ROCE                           # As HCCL's profiler names it

mesh:
  devices: 8                           # Each block of this many has a link for every pair
  bandwidth: 19.28GB/s                 # Of one link, in each direction
  latency: 0.5us                       # Of one link
  type: HCCS                           # As HCCL's profiler names it

switch:
  bandwidth: 54.4GB/s                  # Of one link, in each direction
  latency: 0.5us                       # Of one link
  type: PCIE                           # As HCCL's profiler names it
  spans_superpod: false                # It joins the servers of a superpod too

# Where each number comes from.
sources:
  device.remote_notify: the Notify_Record tasks of msinsight's 8-device profile
  device.doorbell: assumed
  device.sdma_setup: the 4-byte tasks of msinsight's 8-device profile
  device.kernel_setup: HCCL's profiler estimate
  device.copy: the faster local copy of msinsight's 8-device profile
  device.kernel_reduce: HCCL's profiler estimate
  device.inline_reduce_efficiency: fitted to the A2 sweep of aiconfigurator-npu
  device.rdma_efficiency: "24.3 of 25 GB/s in a multi-server profile of msinsight"
  device.unaligned_overhead: fitted to the A2 sweep of aiconfigurator-npu
  expansion.host.host_per_call: fitted to the A2 sweep of aiconfigurator-npu
  expansion.host.host_per_task: fitted to the A2 sweep of aiconfigurator-npu
  expansion.host.call_start: fitted to the A2 sweep of aiconfigurator-npu
  expansion.host.per_task: the gaps between the tasks of msinsight's 8-device profile
  expansion.host.local_notify: fitted to the A2 sweep of aiconfigurator-npu
  expansion.ai_cpu.host_per_call: as for host expansion
  expansion.ai_cpu.call_start: taken from a3
  expansion.ai_cpu.expand_per_call: taken from a3
  expansion.ai_cpu.expand_per_task: taken from a3
  expansion.ai_cpu.per_task: taken from a3
  expansion.aiv.host_per_call: as for host expansion
  expansion.aiv.call_start: taken from a3
  expansion.aiv.local_notify: taken from a3
  nic.bandwidth: the line rate
  nic.latency: "assumed; with the task costs, a small RDMA write takes about the 9.5 us of a multi-server profile"
  mesh.bandwidth: fitted to the A2 sweep of aiconfigurator-npu
  mesh.latency: assumed
  switch.bandwidth: HCCL's selector constant for PCIe 5
  switch.latency: assumed

# What the numbers were fitted to. A result outside these ranges is marked as extrapolated.
measured:
  source: the A2 sweep of aiconfigurator-npu
  timings: 509
  median_error: 6.4%
  ranks: [2, 8]
  servers: [1, 1]
  bytes: [2 KiB, 8673617332 B]
  ops: [all_reduce, reduce_scatter, all_gather, all_to_all]
  expansion: [host]
  host_time: true
