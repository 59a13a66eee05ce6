#include "models/simulation.h"

#include <algorithm>
#include <utility>

#include "models/diagnosis/hang.h"
#include "models/diagnosis/mismatch.h"
#include "models/host/programs.h"

namespace hcclsim {
namespace {

// When the stream's longest wait began, or Never().
Duration WaitingSince(const UserStream& stream) {
  Duration since = Duration::Never();
  for (const auto& hardware : stream.hardware_streams()) {
    if (hardware->BlockedOn() != nullptr) since = std::min(since, hardware->task_start());
  }
  return since;
}

// Stops the engine when a notify wait has lasted for the timeout. One timer serves all waits, which would
// otherwise each have to set and cancel their own.
class Watchdog final : sim::Handler {
 public:
  Watchdog(sim::Engine& engine, const Programs& programs, Duration timeout)
      : engine_(engine), programs_(programs), timeout_(timeout) {}

  void Arm() {
    if (timeout_ > Duration{} && !std::exchange(armed_, true)) Schedule(engine_.now());
  }
  bool fired() const { return fired_; }

 private:
  void Schedule(Duration oldest_wait) {
    if (oldest_wait + timeout_ < Duration::Never()) engine_.At(oldest_wait + timeout_, {this});
  }

  void Handle(uint32_t /*tag*/) override {
    Duration oldest_wait = engine_.now();
    for (const UserStream& stream : programs_.streams())
      oldest_wait = std::min(oldest_wait, WaitingSince(stream));
    fired_ = oldest_wait + timeout_ <= engine_.now();
    fired_ ? engine_.Stop() : Schedule(oldest_wait);
  }

  sim::Engine& engine_;
  const Programs& programs_;
  Duration timeout_;
  bool armed_ = false;
  bool fired_ = false;
};

}  // namespace

struct Simulation::Parts {
  Parts(const ClusterSpec& cluster, const hccl::Settings& settings, SimulationOptions options)
      : runtime(cluster, settings, options.network, options.host_time),
        programs(runtime, cluster, settings),
        watchdog(runtime.machine.engine, programs,
                 Duration::FromPicoseconds(1e12 * settings.exec_timeout_seconds)) {}

  std::vector<Failure> Mismatches() const {
    std::vector<Failure> failures;
    for (const Group& group : programs.groups())
      std::ranges::move(FindMismatches(group), std::back_inserter(failures));
    return failures.empty() ? programs.Flaws() : failures;
  }

  void AnnounceCommunicators() {
    if (runtime.machine.observers.empty()) return;
    for (; announced < programs.groups().size(); ++announced) {
      const Group& group = programs.groups()[announced];
      CommunicatorEvent event{.id = group.id, .ranks = group.ranks};
      for (hccl::RankId index = 0; index < group.ranks.size(); ++index)
        event.staging.push_back(group.communicator.endpoint(index).exported().scratch);
      for (Observer* observer : runtime.machine.observers) observer->OnCommunicator(event);
    }
  }

  std::vector<Failure> RunEngine() {
    try {
      if (!refusal) runtime.machine.engine.Run();
    } catch (const RefusedAccess& error) {
      refusal = {.kind = FailureKind::kOutOfBounds, .message = error.what(), .ranks = {error.rank}};
    }
    if (refusal) return {*refusal};
    return runtime.unfinished_work > 0 ? WhyStopped() : std::vector<Failure>();
  }

  std::vector<Failure> WhyStopped() {
    if (std::optional<Failure> failure = runtime.machine.interconnect.Unreachable())
      return {*std::move(failure)};
    std::vector<const UserStream*> stuck;
    for (const UserStream& stream : programs.streams()) {
      if (WaitingSince(stream) < Duration::Never()) stuck.push_back(&stream);
    }
    std::ranges::stable_sort(stuck, {}, &UserStream::rank);
    return DiagnoseHang(stuck, runtime.machine, watchdog.fired());
  }

  Runtime runtime;
  Programs programs;
  Watchdog watchdog;
  size_t announced = 0;
  std::optional<Failure> refusal;  // No run can go on after it.
};

Simulation::Simulation(const ClusterSpec& cluster, const hccl::Settings& settings, SimulationOptions options)
    : parts_(std::make_unique<Parts>(cluster, settings, options)) {}

Simulation::~Simulation() = default;

void Simulation::Observe(Observer& observer) { parts_->runtime.machine.observers.push_back(&observer); }

Interconnect& Simulation::interconnect() { return parts_->runtime.machine.interconnect; }

CommunicatorId Simulation::AddCommunicator(std::string name, std::vector<hccl::RankId> ranks) {
  return parts_->programs.AddGroup(std::move(name), std::move(ranks));
}

void Simulation::Enqueue(Submission where, CommunicatorId communicator,
                         const std::shared_ptr<const hccl::Call>& call) {
  parts_->programs.AddCall(where, communicator, call);
}

void Simulation::EnqueueInstructions(Submission where, CommunicatorId communicator,
                                     std::shared_ptr<const hccl::InsQueue> master,
                                     hccl::BufferSizes buffers) {
  parts_->programs.AddInstructions(where, communicator, std::move(master), buffers);
}

void Simulation::EnqueueCompute(Submission where, Duration time) { parts_->programs.AddCompute(where, time); }

Outcome Simulation::Run() {
  Runtime& runtime = parts_->runtime;
  Machine& machine = runtime.machine;
  std::vector<Failure> failures = parts_->Mismatches();
  if (failures.empty() && runtime.unfinished_work > 0) {
    parts_->programs.PoolPairCounts();
    parts_->AnnounceCommunicators();
    parts_->watchdog.Arm();
    failures = parts_->RunEngine();
  }
  return {machine.engine.now(), machine.tally.transfers,
          machine.tally.tasks,  sim::Scramble(machine.tally.digest),
          runtime.spans,        std::move(failures)};
}

}  // namespace hcclsim
