# A chip profile from `hcclsim calibrate`. A cost that is not listed takes no time.
format: 1
name: a100
aliases: [A100 SXM]
description: "NVIDIA A100 SXM: eight devices on an NVSwitch."
note: "It runs HCCL's A2 algorithms on this hardware, not NCCL's"
family: a2
devices_per_server: 8                  # Unless a scenario says otherwise
max_devices_per_server: 8              # In the largest server

device:
  doorbell: 1us                        # Handing a work request to the NIC
  copy: 1715GB/s                       # Copies within the device, which share it
  kernel_reduce: 900GB/s               # Reductions that SDMA cannot do
  inline_reduce_efficiency: 100%       # The rate of a reducing SDMA task over that of a copy
  rdma_efficiency: 97%                 # Payload bytes over wire bytes

expansion:
  host:
    call_start: 7.435us                # On the stream, before a call's first task
    per_task: 0.454us                  # On its stream, for each task
    local_notify: 0us                  # To signal another stream of the device; a master starts its slaves one by one

nic:
  bandwidth: 25GB/s                    # Of one link, in each direction
  latency: 3us                         # Of one link
  type: ROCE                           # As HCCL's profiler names it

switch:
  bandwidth: 195.5GB/s                 # Of one link, in each direction
  latency: 0.296us                     # Of one link
  type: HCCS_SW                        # As HCCL's profiler names it
  spans_superpod: false                # It joins the servers of a superpod too

# Where each number comes from.
sources:
  device.doorbell: assumed
  device.copy: fitted to the nccl-tests sweep of aiconfigurator
  device.kernel_reduce: "assumed, from the memory's nominal rate"
  device.inline_reduce_efficiency: fitted to the nccl-tests sweep of aiconfigurator
  device.rdma_efficiency: taken from a2
  expansion.host.call_start: fitted to the nccl-tests sweep of aiconfigurator
  expansion.host.per_task: fitted to the nccl-tests sweep of aiconfigurator
  expansion.host.local_notify: fitted to the nccl-tests sweep of aiconfigurator
  nic.bandwidth: the line rate of the usual NIC
  nic.latency: assumed
  switch.bandwidth: fitted to the nccl-tests sweep of aiconfigurator
  switch.latency: fitted to the nccl-tests sweep of aiconfigurator

# What the numbers were fitted to. A result outside these ranges is marked as extrapolated.
measured:
  source: the nccl-tests sweep of aiconfigurator
  timings: 252
  median_error: 13.0%
  ranks: [2, 8]
  servers: [1, 1]
  bytes: [512 B, 512 MiB]
  ops: [all_reduce, reduce_scatter, all_gather, all_to_all]
  expansion: [host]
  host_time: true
