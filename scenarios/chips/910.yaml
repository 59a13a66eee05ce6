# A chip profile from `hcclsim calibrate`. A cost that is not listed takes no time.
format: 1
name: "910"
aliases: ["910A", Ascend910, Ascend910A, "910ProA", "910ProB", "910PremiumA", Ascend910ProA, Ascend910ProB,
          Ascend910PremiumA]
description: "Ascend 910 (Atlas training series): two HCCS meshes of four devices, joined by PCIe."
family: "910"
devices_per_server: 8                  # Unless a scenario says otherwise
max_devices_per_server: 8              # In the largest server

device:
  remote_notify: 0.25us                # Setting a peer's notify
  doorbell: 1us                        # Handing a work request to the NIC
  sdma_setup: 0.6us                    # Before an SDMA task moves its first byte
  kernel_setup: 0.6us                  # Before a reduce kernel moves its first byte
  copy: 269.1GB/s                      # Copies within the device, which share it
  kernel_reduce: 10GB/s                # Reductions that SDMA cannot do
  inline_reduce_efficiency: 100%       # The rate of a reducing SDMA task over that of a copy
  rdma_efficiency: 96%                 # Payload bytes over wire bytes

expansion:
  host:
    per_task: 0.1us                    # On its stream, for each task

nic:
  bandwidth: 12.5GB/s                  # Of one link, in each direction
  latency: 3us                         # Of one link
  type: ROCE                           # As HCCL's profiler names it

mesh:
  devices: 4                           # Each block of this many has a link for every pair
  bandwidth: 13.31GB/s                 # Of one link, in each direction
  latency: 0.5us                       # Of one link
  type: HCCS                           # As HCCL's profiler names it

switch:
  bandwidth: 13.77GB/s                 # Of one link, in each direction
  latency: 0.5us                       # Of one link
  type: PCIE                           # As HCCL's profiler names it
  spans_superpod: false                # It joins the servers of a superpod too

# Where each number comes from.
sources:
  device.remote_notify: the Notify_Record tasks of mindinsight's 8-device profile
  expansion.host.per_task: the gaps between the tasks of mindinsight's 8-device profile
  device.sdma_setup: HCCL's profiler estimate
  device.kernel_setup: HCCL's profiler estimate
  device.kernel_reduce: HCCL's profiler estimate
  device.rdma_efficiency: HCCL's profiler estimate
  device.doorbell: assumed
  nic.bandwidth: the line rate
  nic.latency: assumed; with the doorbell, the 7 us of HCCL's profiler estimate
  mesh.latency: assumed
  switch.latency: assumed
  device.copy: large transfers in mindinsight's 8-device profile
  device.inline_reduce_efficiency: large transfers in mindinsight's 8-device profile
  mesh.bandwidth: large transfers in mindinsight's 8-device profile
  switch.bandwidth: large transfers in mindinsight's 8-device profile

# What the numbers were fitted to. A result outside these ranges is marked as extrapolated.
measured:
  source: the training steps of mindinsight's 8-device profile
  timings: 9
  median_error: 2.3%
  ranks: [8, 8]
  servers: [1, 1]
  bytes: [219471 KiB, 219471 KiB]
  ops: [all_reduce]
  expansion: [host]
  host_time: false
