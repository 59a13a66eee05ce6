#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/memory/real_memory.h"
#include "models/observer.h"
#include "models/outcome.h"

namespace hcclsim {

// Runs a simulation on real bytes. It fills each call's input, and when the call ends holds the output to the
// op's meaning and a separate input to what it was. Pass it to Simulation::Observe(); Run() then throws
// sim::Unsupported past `memory_limit`.
class DataCheck final : public Observer {
 public:
  explicit DataCheck(hccl::Bytes memory_limit = RealMemory::kDefaultLimit);
  ~DataCheck() override;

  void OnCallStart(const CallEvent& event) override;
  void OnCallEnd(const CallEvent& event) override;
  void OnTask(const TaskEvent& event) override;

  // One for each label that went wrong: all the ranks concerned, and the first wrong element.
  const std::vector<Failure>& failures() const;
  // The output bytes that were compared, over all ranks and calls.
  hccl::Bytes checked_bytes() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hcclsim
