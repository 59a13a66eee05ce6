#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/collective/call.h"
#include "hccl_core/config/settings.h"
#include "models/cluster/cluster_spec.h"
#include "models/observer.h"
#include "tools/scenario/field.h"

namespace hcclsim {

struct ChipRecord;

inline constexpr std::string_view kWorldGroup = "world";

// The ranks of a communicator.
struct RankGroup {
  std::string name;
  std::vector<hccl::RankId> ranks;  // Cluster ranks, in the order of their indices in the group.
};

// One entry of the workload. Its position there is its Label.
struct Step {
  std::string name;
  size_t group = 0;
  std::vector<hccl::RankId> callers;  // Indices in the group.
  // None for compute, one for each caller of a batch_send_recv, or else one that all callers share.
  std::vector<std::shared_ptr<const hccl::Call>> calls;
  // Every element of the inputs under real data: none, one for all ranks, or one for each of the group.
  std::vector<double> values;
  Duration compute_time;
  StreamId stream = 0;
  uint32_t repeat = 1;
  hccl::Bytes bytes = 0;  // The largest buffer of any caller, as it really runs.

  std::string_view OpName() const { return calls.empty() ? "compute" : hccl::Name(calls[0]->op); }
  // `caller` is a position in `callers`.
  const std::shared_ptr<const hccl::Call>& CallOf(size_t caller) const {
    return calls[calls.size() == 1 ? 0 : caller];
  }
};

struct Expectation {
  std::optional<Duration> time;
  Duration within;  // Either side of `time`.
  std::optional<Duration> min_time;
  std::optional<Duration> max_time;
  std::string error;  // An EI code or the name of a FailureKind; empty if the job should succeed.
};

// All that a scenario file says, checked and with its files read.
struct Scenario {
  Field document;  // Gives later errors their place: document.Nearest(key).Fail(message).
  std::string name;
  ClusterSpec cluster;
  hccl::Settings settings;
  // Its plug-ins' algorithms and its MSCCL files. Every call carries it.
  std::shared_ptr<hccl::Catalog> catalog;
  std::vector<RankGroup> groups;  // The first is the world.
  std::vector<Step> steps;
  std::optional<Expectation> expectation;
  std::vector<std::string> warnings;  // For stderr, each with its place.
  std::shared_ptr<const ChipRecord> chip_record;
};

}  // namespace hcclsim
