#pragma once

#include <vector>

#include "models/outcome.h"
#include "sim/message.h"

namespace hcclsim {

// Failures on their way from a worker process.
inline void PackFailures(const std::vector<Failure>& failures, sim::Message& message) {
  message.Put(failures.size());
  for (const auto& [kind, code, text, ranks] : failures) {
    message.Put(kind).PutText(code).PutText(text).Put(ranks.size());
    for (const hccl::RankId rank : ranks) message.Put(rank);
  }
}

inline std::vector<Failure> UnpackFailures(sim::Message& message) {
  std::vector<Failure> failures(message.Take<size_t>());
  for (auto& [kind, code, text, ranks] : failures) {
    kind = message.Take<FailureKind>();
    code = message.TakeText();
    text = message.TakeText();
    ranks.resize(message.Take<size_t>());
    for (hccl::RankId& rank : ranks) rank = message.Take<hccl::RankId>();
  }
  return failures;
}

}  // namespace hcclsim
