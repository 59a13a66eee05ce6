#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "models/observer.h"

namespace hcclsim {

// Streams a Chrome trace, which Perfetto opens, in the words of HCCL's profiler. Each rank is a process with
// tracks for its calls, for each task queue ("Plane k") and for what its NIC sends to each peer.
class TraceWriter final : public Observer {
 public:
  // `communicator_names` is indexed by CommunicatorId; one that it lacks is shown by its number.
  explicit TraceWriter(std::ostream& out, const std::vector<std::string>& communicator_names = {});
  ~TraceWriter() override;

  void OnCallEnd(const CallEvent& event) override;
  void OnTask(const TaskEvent& event) override;

  // Closes the JSON and hands the rest to the stream, whose state tells whether all was written.
  void Finish();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hcclsim
