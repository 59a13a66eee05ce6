#include "models/host/user_stream.h"

#include <algorithm>

#include "hccl_core/collective/expand.h"
#include "hccl_core/instruction/ins_queue.h"
#include "hccl_core/instruction/listing.h"
#include "hccl_core/instruction/lowering.h"
#include "hccl_core/types/errors.h"

namespace hcclsim {
namespace {

hccl::Address AllocationOf(const hccl::DataBuffer& buffer) {
  return buffer.GetAddr() >> kOffsetBits << kOffsetBits;
}

// Called while an AccessError is being handled.
[[noreturn]] void BlameAccess(hccl::RankId rank) {
  try {
    throw;
  } catch (const hccl::HcclException& error) {
    throw RefusedAccess(rank, error.what());
  }
}

}  // namespace

Runtime::Runtime(const ClusterSpec& cluster, const hccl::Settings& settings, NetworkKind network,
                 bool host_time)
    : machine(cluster, settings, network), hosts(cluster.ranks.size()) {
  for (ExpansionCosts& costs : machine.chip.expansion) {
    if (!host_time) costs.host_per_call = costs.host_per_task = {};
    task_costs.emplace_back(machine.chip, static_cast<hccl::Expansion>(task_costs.size()));
  }
}

void UserStream::Append(Work& work) {
  if (Current() == nullptr) runtime_.machine.engine.Soon({this, kBegin});
  program_.push_back(&work);
  work.stream = this;
  ++runtime_.unfinished_work;
  if (work.job == nullptr) return;
  HostClock& host = runtime_.hosts[rank_];
  host.calls_launched +=
      runtime_.machine.chip.expansion[static_cast<size_t>(work.job->plan.expansion)].host_per_call;
  work.time = host.calls_launched;
}

void UserStream::Handle(uint32_t wake) {
  if (wake == kLaunched) {
    try {
      Launch();
    } catch (const hccl::AccessError&) {
      BlameAccess(rank_);
    }
    return;
  }
  if (wake == kEnd) End();
  if (Current() != nullptr) Begin();
}

void UserStream::Begin() {
  sim::Engine& engine = runtime_.machine.engine;
  Work& work = *program_[next_];
  work.state = Work::State::kRunning;
  start_ = engine.now();
  label_ = work.label;
  if (work.job != nullptr) AllocateBuffers();
  const bool is_listed =
      work.job != nullptr && work.job->plan.program != nullptr && !runtime_.machine.observers.empty();
  listing_ = is_listed ? std::make_shared<hccl::Listing>() : nullptr;
  for (Observer* observer : runtime_.machine.observers) observer->OnCallStart(Event());

  if (work.job == nullptr) {
    if (const auto time = runtime_.machine.interconnect.ComputeTime(rank_, work.time))
      engine.After(*time, {this, kEnd});
    return;
  }
  const Duration launched = std::max(engine.now(), work.time + runtime_.hosts[rank_].tasks_launched);
  const bool reaches_device = !work.job->call || !hccl::IsEmpty(*work.job->call);
  engine.At(reaches_device ? launched + Costs().call_start : launched,
            {this, reaches_device ? kLaunched : kEnd});
}

void UserStream::Launch() {
  const Work& work = *Current();
  const Job& job = *work.job;
  hccl::Communicator& communicator = job.group->communicator;
  tasks_ = 0;
  launched_ = runtime_.machine.engine.now();
  queues_.Activate(queues_[0]);
  if (job.call) {
    const hccl::RankCall call{&communicator,
                              job.call.get(),
                              &job.plan,
                              &runtime_.scratch,
                              work.index,
                              buffers_.input.GetAddr(),
                              buffers_.output.GetAddr(),
                              listing_.get()};
    steps_ = hccl::Expand(call, queues_);
  } else {
    const hccl::Interpreter interpreter(communicator.endpoint(work.index),
                                        communicator.settings().multi_qp_threshold);
    const auto find_link = [&](const hccl::LinkData& link) {
      return &communicator.LinkNamed(work.index, link);
    };
    hccl::Lower(*job.instructions, {interpreter, buffers_, find_link, job.plan.expansion}, queues_);
  }
  StartActivatedStreams();
}

void UserStream::Refill(hccl::TaskQueue& queue) {
  try {
    while (steps_ && queue.empty() && !queue.parked()) steps_.Next();
  } catch (const hccl::AccessError&) {
    BlameAccess(rank_);
  }
  if (!queues_.activated().empty()) StartActivatedStreams();
}

void UserStream::StartActivatedStreams() {
  const TaskCosts& costs = runtime_.task_costs[static_cast<size_t>(Current()->job->plan.expansion)];
  for (const hccl::QueueId queue : queues_.activated()) {
    while (streams_.size() <= queue) {
      TaskSource& source = *this;
      streams_.push_back(std::make_unique<Stream>(runtime_.machine, rank_, source,
                                                  queues_[static_cast<hccl::QueueId>(streams_.size())]));
    }
    if (!streams_[queue]->IsIdle()) continue;
    ++busy_streams_;
    streams_[queue]->Start(costs, Current()->job->plan.readers_per_peer);
  }
  queues_.activated().clear();
}

// The device runs a call's tasks as the host or the AI CPU writes them, so it cannot end before the last is
// written.
void UserStream::OnIdle(uint64_t tasks) {
  tasks_ += tasks;
  if (--busy_streams_ > 0) return;
  runtime_.machine.tally.tasks += tasks_;
  HostClock& host = runtime_.hosts[rank_];
  host.tasks_launched += Costs().host_per_task * static_cast<int64_t>(tasks_);
  sim::Engine& engine = runtime_.machine.engine;
  const Duration expanded =
      launched_ + Costs().expand_per_call + (Costs().expand_per_task * static_cast<int64_t>(tasks_));
  engine.At(std::max({engine.now(), Current()->time + host.tasks_launched, expanded}), {this, kEnd});
}

void UserStream::End() {
  Machine& machine = runtime_.machine;
  Work& work = *program_[next_];
  for (Observer* observer : machine.observers) observer->OnCallEnd(Event());
  if (work.job != nullptr) {
    machine.devices[rank_].Free(AllocationOf(buffers_.input));
    if (AllocationOf(buffers_.output) != AllocationOf(buffers_.input))
      machine.devices[rank_].Free(AllocationOf(buffers_.output));
    buffers_ = {};
  }
  Span& span = runtime_.spans[work.label];
  span.start = std::min(span.start, start_);
  span.end = machine.engine.now();
  machine.tally.Note(rank_, span.end, 1);
  work.state = Work::State::kDone;
  ++next_;
  if (--runtime_.unfinished_work == 0) machine.engine.Stop();
}

void UserStream::AllocateBuffers() {
  const Work& work = *Current();
  hccl::Communicator& communicator = work.job->group->communicator;
  const hccl::BufferSizes sizes = work.job->call
                                      ? hccl::BuffersOf(*work.job->call, work.index, communicator.size())
                                      : work.job->instruction_buffers;
  Device& device = runtime_.machine.devices[rank_];
  const hccl::Address input =
      device.Allocate(sizes.shared ? std::max(sizes.input, sizes.output) : sizes.input);
  const hccl::Address output = sizes.shared ? input : device.Allocate(sizes.output);
  buffers_ = {{input + sizes.input_offset, sizes.input},
              {output + sizes.output_offset, sizes.output},
              communicator.endpoint(work.index).exported().scratch};
}

const ExpansionCosts& UserStream::Costs() const {
  return runtime_.machine.chip.expansion[static_cast<size_t>(Current()->job->plan.expansion)];
}

void UserStream::Describe(TaskEvent& event) const {
  event.stream = id_;
  event.label = label_;
}

CallEvent UserStream::Event() const {
  const Work& work = *Current();
  CallEvent event{.rank = rank_,
                  .stream = id_,
                  .label = work.label,
                  .start = start_,
                  .end = runtime_.machine.engine.now()};
  if (work.job == nullptr) return event;
  event.call = work.job->call.get();
  event.algorithm = work.job->plan.name;
  event.program = work.job->plan.program;
  event.listing = listing_;
  event.communicator = work.job->group->id;
  event.index = work.index;
  event.communicator_size = work.job->group->communicator.size();
  event.input = buffers_.input.GetAddr();
  event.output = buffers_.output.GetAddr();
  event.input_size = buffers_.input.GetSize();
  event.output_size = buffers_.output.GetSize();
  return event;
}

}  // namespace hcclsim
