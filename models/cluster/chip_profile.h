#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hccl_core/types/device_type.h"
#include "sim/units.h"

namespace hcclsim {

enum class LinkType : uint8_t { kOnChip, kHccs, kPcie, kRoce, kSio, kHccsSwitch, kUb };

// Indexed by LinkType, as HCCL's profiler spells them.
inline constexpr std::array<std::string_view, 7> kLinkTypeNames = {"ON_CHIP", "HCCS",    "PCIE", "ROCE",
                                                                   "SIO",     "HCCS_SW", "UB"};

// A cable: the same rate and delay in each direction.
struct LinkSpec {
  Bandwidth bandwidth;
  Duration latency;
};

// Devices k x `devices` to (k + 1) x `devices` - 1 of a server have a cable for each pair.
struct MeshWiring {
  uint32_t devices = 0;
  LinkSpec link;
  LinkType type = LinkType::kHccs;
};

// A non-blocking switch for the pairs that the mesh does not join; `link` runs from each device to it.
struct SwitchWiring {
  LinkSpec link;
  LinkType type = LinkType::kHccsSwitch;
  bool spans_superpod = false;
};

// The fixed costs of one way to expand a call into tasks.
struct ExpansionCosts {
  Duration host_per_call;  // On the host thread, which runs ahead of the device.
  Duration host_per_task;
  Duration call_start;  // On the stream, before the call's first task.
  // On the AI CPU, which writes a call's tasks while the first of them already run.
  Duration expand_per_call;
  Duration expand_per_task;
  Duration per_task;  // On the stream, for every task.
  // On a stream that signals another of its device. A master starts its slaves one after another.
  Duration local_notify;
  // The most that one stream moves over a direct link, and through a switch: it has only so much in flight.
  Bandwidth stream_rate_direct = Bandwidth::Unlimited();
  Bandwidth stream_rate_switched = Bandwidth::Unlimited();
};

struct DeviceCosts {
  Duration remote_notify;                            // Setting a notify of a peer whose memory is mapped.
  Duration doorbell;                                 // Handing a work request to the NIC.
  Duration sdma_setup;                               // Before an SDMA task moves its first byte.
  Duration kernel_setup;                             // Before a reduce kernel does.
  Bandwidth copy = Bandwidth::Unlimited();           // Local SDMA copies, which share it.
  Bandwidth kernel_reduce = Bandwidth::Unlimited();  // Reductions that SDMA cannot do.
  double inline_reduce_efficiency = 1;               // The rate of a reducing SDMA task over that of a copy.
  double rdma_efficiency = 1;                        // Payload bytes over wire bytes.
  // SDMA splits its packets where source and target differ modulo 16 KiB. This much more then crosses the
  // path, and as much again goes back as requests.
  double unaligned_overhead = 0;
  bool instant_notifies = false;  // A notify does not wait out its path's latency.
};

// A kind of server: its wiring, and what its devices' work costs.
struct ChipProfile {
  std::string name;
  // Picks HCCL's capabilities and selection rules.
  hccl::DevType family = hccl::DevType::DEV_TYPE_GENERIC;
  uint32_t devices_per_server = 1;
  uint32_t max_devices_per_server = 1;
  std::optional<MeshWiring> mesh;
  std::optional<SwitchWiring> server_switch;
  LinkSpec nic;
  LinkType nic_type = LinkType::kRoce;
  std::array<ExpansionCosts, hccl::kExpansionNames.size()> expansion;  // Indexed by hccl::Expansion.
  DeviceCosts device;
};

}  // namespace hcclsim
