// Breaks one task of a built-in algorithm at a time. Real bytes under random schedules say whether the mutant
// is harmful, and the prover, which sees one other schedule, must then object.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

#include "models/device/device.h"
#include "refusal.h"
#include "replay.h"
#include "sim/random.h"
#include "tools/check/data_check.h"
#include "tools/check/prover.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using hccl::TaskKind;

constexpr uint64_t kSchedules = 6;
constexpr int kMutantsPerSubject = 25;
constexpr hccl::Address kHighOffsetBits = (hccl::Address{1} << kOffsetBits) - (hccl::Address{1} << 32U);

// A staging buffer of 4 GiB puts its second half beyond 32 bits, and int64 is reduced from there.
constexpr std::array kSubjects = {
    std::pair("ideal, servers: 5", "all_reduce, algorithm: ring"),
    std::pair("ideal, servers: 6", "all_reduce, algorithm: hd"),
    std::pair("ideal, servers: 5", "reduce_scatter, algorithm: nhr"),
    std::pair("ideal, servers: 4", "all_to_all, algorithm: pairwise"),
    std::pair("ideal, servers: 5", "all_gather, algorithm: nb"),
    std::pair("910, devices_per_server: 4", "all_reduce, algorithm: double_ring"),
    std::pair("a2, devices_per_server: 4", "all_reduce, algorithm: mesh"),
    std::pair("a2, devices_per_server: 4", "all_reduce, algorithm: one_shot"),
    std::pair("a2, servers: [2, 2, 2]", "all_reduce, algorithm: [mesh, nhr], dtype: int64"),
    std::pair("a2, servers: [3, 3]", "all_reduce, algorithm: pipeline"),
    std::pair("a2, servers: [2, 2]", "reduce_scatter, algorithm: [mesh, ring], dtype: int64"),
    std::pair("a2, servers: [2, 2]", "all_to_all"),
    std::pair("a3, servers: [2, 2]", "all_gather"),
    std::pair("950, devices_per_server: 4", "all_reduce, algorithm: tree, dtype: int64"),
};

struct Mutation {
  const char* name;
  // Returns false if the task does not lend itself. `other` is another task of the same rank and call.
  bool (*apply)(TaskEvent& event, const TaskEvent& other, bool coin);
};

bool Drop(TaskEvent& event, bool applies) {
  if (applies) event.task = {};
  return applies;
}

constexpr std::array<Mutation, 6> kMutations = {{
    {"drop a wait",
     [](TaskEvent& event, const TaskEvent&, bool) { return Drop(event, IsWait(event.task.kind)); }},
    {"drop a post",
     [](TaskEvent& event, const TaskEvent&, bool) { return Drop(event, IsRecord(event.task.kind)); }},
    {"shift an offset",
     [](TaskEvent& event, const TaskEvent&, bool coin) {
       if (MovesData(event.task.kind)) (coin ? event.task.source : event.task.target) += 8;
       return MovesData(event.task.kind);
     }},
    {"swap a peer",
     [](TaskEvent& event, const TaskEvent& other, bool) {
       if (event.peer == event.rank || other.peer == event.rank || other.peer == event.peer ||
           other.task.kind != event.task.kind) {
         return false;
       }
       event.peer = other.peer;
       event.task.connection = other.task.connection;
       if (!MovesData(event.task.kind)) event.task.target = other.task.target;
       return true;
     }},
    {"copy instead of reduce",
     [](TaskEvent& event, const TaskEvent&, bool) {
       TaskKind& kind = event.task.kind;
       if (!Reduces(kind)) return false;
       kind = UsesConnection(kind) ? static_cast<TaskKind>(static_cast<int>(kind) - 1) : TaskKind::kLocalCopy;
       return true;
     }},
    {"cut an offset to 32 bits",
     [](TaskEvent& event, const TaskEvent&, bool coin) {
       hccl::Address& address = coin ? event.task.source : event.task.target;
       return MovesData(event.task.kind) &&
              (std::exchange(address, address & ~kHighOffsetBits) & kHighOffsetBits) != 0;
     }},
}};

// The calls of the recording belong to the scenario.
struct Subject {
  explicit Subject(std::pair<const char*, const char*> text)
      : scenario(ScenarioOf(fmt::format("{{chip: {}, workload: [{{op: {}, bytes: 3840, repeat: 2}}]}}",
                                        text.first, text.second))) {
    scenario.settings.buffer_size = 4 * hccl::kGiB;
    EXPECT_TRUE(RunScenario(scenario, {}, {&recording}).passed);
  }

  Scenario scenario;
  Recording recording;
};

bool DoesHarm(const Recording& recording) {
  for (uint64_t seed = 1; seed <= kSchedules; ++seed) {
    DataCheck data;
    if (!Replay(recording, seed, data) || !data.failures().empty()) return true;
  }
  return false;
}

bool RaisesAlarm(const Recording& recording, uint64_t seed = 0) {
  Prover prover;
  return !Replay(recording, seed, prover) || !prover.Finish().failures.empty();
}

bool Mutate(Recording& recording, const Mutation& mutation, sim::Random& random) {
  const auto pick = [&](auto& items) -> auto& {
    return items[random.Below(static_cast<uint32_t>(items.size()))];
  };
  for (int attempt = 0; attempt < 500; ++attempt) {
    std::vector<TaskEvent*> tasks;
    for (std::vector<TaskEvent>& queue : pick(pick(recording.calls)).queues) {
      for (TaskEvent& event : queue) tasks.push_back(&event);
    }
    TaskEvent& event = *pick(tasks);
    const TaskEvent& other = *pick(tasks);
    if (mutation.apply(event, other, random.Below(2) == 0)) return true;
  }
  return false;
}

TEST(Mutation, UnmutatedAlgorithmsRaiseNoAlarmUnderAnySchedule) {
  for (const auto& text : kSubjects) {
    const Subject subject(text);
    EXPECT_FALSE(DoesHarm(subject.recording)) << text.first << ' ' << text.second;
    for (uint64_t seed = 0; seed <= kSchedules; ++seed)
      EXPECT_FALSE(RaisesAlarm(subject.recording, seed)) << text.first << ' ' << text.second;
  }
}

TEST(Mutation, EveryHarmfulMutantIsCaught) {
  const std::vector<Subject> subjects(kSubjects.begin(), kSubjects.end());
  sim::Random random(1);
  for (const Mutation& mutation : kMutations) {
    int mutants = 0;
    int harmful = 0;
    int caught = 0;
    for (size_t i = 0; i < subjects.size() * kMutantsPerSubject; ++i) {
      Recording mutant = subjects[i % subjects.size()].recording;
      if (!Mutate(mutant, mutation, random)) continue;
      const bool does_harm = DoesHarm(mutant);
      const bool is_caught = RaisesAlarm(mutant);
      EXPECT_TRUE(is_caught || !does_harm) << mutation.name << ", mutant " << i;
      EXPECT_EQ(RaisesAlarm(mutant, kSchedules + 1), is_caught) << mutation.name << ", mutant " << i;
      ++mutants;
      harmful += int{does_harm};
      caught += int{is_caught};
    }
    EXPECT_GT(harmful, 20) << mutation.name;
    fmt::print("{}: {} mutants, {} seen to do harm, {} caught\n", mutation.name, mutants, harmful, caught);
  }
}

}  // namespace
}  // namespace hcclsim
