#include "tools/check/prover.h"

#include <fmt/core.h>

#include <utility>

#include "hccl_core/algorithms/program.h"
#include "tools/check/address_space.h"
#include "tools/check/notify_check.h"
#include "tools/check/result_check.h"

namespace hcclsim {
namespace {

using hccl::Task;

constexpr ChainId kNoChain = 0xFFFFFFFF;

struct QueueState {
  ChainId chain = 0;
  uint32_t tasks = 0;  // In the present call.
};

struct StreamState {
  StreamId id = 0;
  std::vector<QueueState> queues;
  CallEvent call;
  ResultCheck::Inputs inputs;
};

// A task that its stream has handed to the NIC.
struct Request {
  Task task;
  Site site;  // Its moment is the doorbell's, or 0 if the request before it brings the same news.
  bool watch_order = false;
  bool is_atomic = false;
  uint32_t next = 0;
};

struct QueuePairState {
  ChainId chain = kNoChain;
  Moment last_doorbell = 0;
  uint32_t head = 0;
  uint32_t tail = 0;
};

bool DependsOnOrder(hccl::Reduction reduction) {
  return !IsInteger(reduction.type) &&
         (reduction.op == hccl::ReduceOp::SUM || reduction.op == hccl::ReduceOp::PROD);
}

std::pair<DeviceRange, DeviceRange> SourceAndTarget(const Task& task, const Site& site) {
  const bool reads_peer = ReadsPeer(task.kind);
  return {{reads_peer ? site.peer : site.rank, task.source, task.size},
          {reads_peer ? site.rank : site.peer, task.target, task.size}};
}

}  // namespace

class Prover::Parts {
 public:
  void Add(const CommunicatorEvent& event) {
    space_.Add(event);
    for (size_t index = 0; index < event.ranks.size(); ++index)
      memory_.Allocate(event.ranks[index], event.staging[index].GetAddr(), "scratch", {});
  }

  void Start(const CallEvent& event) {
    ++running_calls_;
    StreamState& stream = StreamOf(event.rank, event.stream);
    stream.call = event;
    findings_.KeepListing(event);
    const Site site = SiteOf(stream, Site::Actor::kCallStart);
    memory_.Allocate(event.rank, event.input, SharesBuffer(event) ? "buffer" : "input", site);
    if (!SharesBuffer(event)) memory_.Allocate(event.rank, event.output, "output", site);
    stream.inputs = results_.Start(event, space_.communicator(event.communicator).ranks, site);
  }

  void End(const CallEvent& event) {
    --running_calls_;
    StreamState& stream = StreamOf(event.rank, event.stream);
    const Site site = SiteOf(stream, Site::Actor::kCallEnd);
    RequireJoined(stream, site);
    results_.End(event, space_.communicator(event.communicator).ranks, stream.inputs);
    memory_.Free(event.rank, event.input, site);
    if (!SharesBuffer(event)) memory_.Free(event.rank, event.output, site);
  }

  void RunOnStream(const TaskEvent& event) {
    StreamState& stream = StreamOf(event.rank, event.stream);
    QueueState& queue = QueueOf(stream, event.queue);
    Request request{.task = event.task,
                    .site = {.label = event.label,
                             .task = queue.tasks++,
                             .queue = event.queue,
                             .rank = static_cast<uint16_t>(event.rank),
                             .peer = static_cast<uint16_t>(event.peer),
                             .instruction = event.task.origin}};
    if (MovesData(event.task.kind)) {
      if (!IsInBounds(stream.call, request)) request.task.size = 0;
      request.watch_order = Reduces(event.task.kind) && stream.call.input_size > 0;
      request.is_atomic = event.task.kind != hccl::TaskKind::kKernelReduce &&
                          (stream.call.program == nullptr || !stream.call.program->imported);
    }
    IsRdma(event.task.kind) ? RingDoorbell(queue.chain, request) : Run(queue.chain, request);
  }

  void RunOnNic(hccl::ConnectionId connection) {
    QueuePairState& pair = queue_pairs_[connection];
    const uint32_t slot = pair.head;
    Request& request = requests_[slot];
    if (request.site.moment != 0) order_.Acquire(pair.chain, request.site.moment);
    Run(pair.chain, request);
    pair.head = std::exchange(request.next, free_request_);
    free_request_ = slot;
  }

  Proof Finish() {
    if (running_calls_ == 0) {
      // The clock stops with the last call, but a NIC would go on.
      for (hccl::ConnectionId connection = 0; connection < queue_pairs_.size(); ++connection) {
        while (queue_pairs_[connection].head != 0) RunOnNic(connection);
      }
      notifies_.FindLeftSet();
    }
    return {findings_.failures(), std::move(unordered_)};
  }

 private:
  StreamState& StreamOf(hccl::RankId rank, StreamId id) {
    if (rank >= streams_.size()) streams_.resize(rank + 1);
    for (StreamState& stream : streams_[rank]) {
      if (stream.id == id) return stream;
    }
    return streams_[rank].emplace_back(StreamState{.id = id});
  }

  QueueState& QueueOf(StreamState& stream, hccl::QueueId id) {
    while (id >= stream.queues.size()) stream.queues.push_back({order_.AddChain()});
    return stream.queues[id];
  }

  Site SiteOf(StreamState& stream, Site::Actor actor) {
    return {.moment = order_.Now(QueueOf(stream, 0).chain),
            .label = stream.call.label,
            .rank = static_cast<uint16_t>(stream.call.rank),
            .actor = actor};
  }

  void RequireJoined(StreamState& stream, const Site& end) {
    for (size_t id = 0; id < stream.queues.size(); ++id) {
      QueueState& queue = stream.queues[id];
      if (std::exchange(queue.tasks, 0) == 0 || !findings_.Wants(FailureKind::kRace, end.label) ||
          order_.Precedes(order_.Last(queue.chain), end.moment)) {
        continue;
      }
      findings_.Add(FailureKind::kRace, end.label,
                    fmt::format("slave queue {} is not joined: {} does not wait for its last task", id,
                                findings_.Describe(end)),
                    {end.rank});
    }
  }

  bool IsInBounds(const CallEvent& call, const Request& request) {
    if (request.task.size == 0) return true;
    const auto [source, target] = SourceAndTarget(request.task, request.site);
    const auto is_allowed = [&](DeviceRange range, std::string_view verb) {
      const std::string violation = space_.Violation(call, range);
      if (violation.empty()) return true;
      findings_.Add(FailureKind::kOutOfBounds, call.label,
                    fmt::format("{} {} {}", findings_.Describe(request.site), verb, violation), {call.rank});
      return false;
    };
    return is_allowed(source, "reads") && is_allowed(target, "writes");
  }

  void RingDoorbell(ChainId stream, Request request) {
    if (request.task.connection >= queue_pairs_.size()) queue_pairs_.resize(request.task.connection + 1);
    QueuePairState& pair = queue_pairs_[request.task.connection];
    if (pair.chain == kNoChain) pair.chain = order_.AddChain();
    if (pair.last_doorbell == 0 || pair.last_doorbell != order_.Last(stream))
      request.site.moment = pair.last_doorbell = order_.Release(stream);
    request.site.actor = Site::Actor::kNic;
    const uint32_t slot = free_request_ != 0 ? free_request_ : requests_.Add({});
    free_request_ = std::exchange(requests_[slot], request).next;
    (pair.head == 0 ? pair.head : requests_[pair.tail].next) = slot;
    pair.tail = slot;
  }

  void Run(ChainId chain, Request& request) {
    const Task& task = request.task;
    if (IsWait(task.kind)) {
      notifies_.Wait(task, chain, request.site);
    } else if (IsRecord(task.kind)) {
      notifies_.Post(task, chain, request.site);
    } else if (task.size > 0) {
      request.site.moment = order_.Now(chain);
      MoveData(task, request.site, request.watch_order, request.is_atomic);
    }
  }

  void MoveData(const Task& task, const Site& site, bool watch_order, bool is_atomic) {
    const auto [source, target] = SourceAndTarget(task, site);
    const hccl::Bytes distance = std::max(task.source, task.target) - std::min(task.source, task.target);
    if (source.rank == target.rank && distance > 0 && distance < task.size) {
      findings_.Add(FailureKind::kRace, site.label,
                    fmt::format("{} reads {} while it writes {}", findings_.Describe(site),
                                memory_.Describe(source), memory_.Describe(target)),
                    {site.rank});
    }
    if (!Reduces(task.kind)) {
      memory_.Copy(source, target, site);
      return;
    }
    watch_order = watch_order && DependsOnOrder(task.reduction) && !unordered_.contains(site.label);
    if (const auto rival = memory_.Reduce(source, target, task.reduction, is_atomic, watch_order, site)) {
      unordered_[site.label] =
          fmt::format("{} and {} reduce into {} in either order", findings_.Describe(*rival),
                      findings_.Describe(site), memory_.Describe(target));
    }
  }

  HappensBefore order_;
  Findings findings_;
  Provenance provenance_;
  AddressSpace space_;
  NotifyCheck notifies_{order_, findings_};
  ShadowMemory memory_{order_, provenance_, findings_};
  ResultCheck results_{memory_, provenance_, findings_};

  std::vector<std::vector<StreamState>> streams_;  // By rank.
  std::vector<QueuePairState> queue_pairs_;        // By connection.
  Arena<Request> requests_;
  uint32_t free_request_ = 0;
  size_t running_calls_ = 0;
  std::map<Label, std::string> unordered_;
};

Prover::Prover() : parts_(std::make_unique<Parts>()) {}
Prover::~Prover() = default;

void Prover::OnCommunicator(const CommunicatorEvent& event) { parts_->Add(event); }

// A compute step has no buffers.
void Prover::OnCallStart(const CallEvent& event) {
  if (event.input != 0) parts_->Start(event);
}

void Prover::OnCallEnd(const CallEvent& event) {
  if (event.input != 0) parts_->End(event);
}

void Prover::OnTask(const TaskEvent& event) {
  event.on_nic ? parts_->RunOnNic(event.task.connection) : parts_->RunOnStream(event);
}

Proof Prover::Finish() { return parts_->Finish(); }

}  // namespace hcclsim
