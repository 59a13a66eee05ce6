#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bitset>
#include <functional>

#include "hccl_core/plugin.h"
#include "refusal.h"
#include "sim/random.h"
#include "tools/check/happens_before.h"
#include "tools/check/rank_multisets.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {
namespace {

using hccl::DataSlice;
using hccl::InsQueue;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using enum hccl::BufferType;

TEST(HappensBefore, AgreesWithTheTransitiveClosure) {
  constexpr size_t kWork = 300;
  sim::Random random(1);
  for (uint32_t chains = 2; chains < 30; ++chains) {
    HappensBefore order;
    std::vector<std::bitset<kWork>> known(chains);
    std::vector<std::pair<Moment, std::bitset<kWork>>> released;
    std::vector<Moment> work;
    for (uint32_t chain = 0; chain < chains; ++chain) order.AddChain();
    while (work.size() < kWork) {
      const ChainId chain = random.Below(chains);
      const uint32_t action = random.Below(3);
      if (action == 0) {
        released.emplace_back(order.Release(chain), known[chain]);
      } else if (action == 1 && !released.empty()) {
        std::swap(released[random.Below(static_cast<uint32_t>(released.size()))], released.back());
        order.Acquire(chain, released.back().first);
        known[chain] |= released.back().second;
        released.pop_back();
      } else {
        const Moment now = order.Now(chain);
        for (size_t i = 0; i < work.size(); ++i) ASSERT_EQ(order.Precedes(work[i], now), known[chain][i]);
        known[chain].set(work.size());
        work.push_back(now);
      }
    }
  }
}

TEST(RankMultisets, SumsCountAndEqualSetsAreOne) {
  sim::Random random(1);
  RankMultisets sets;
  for (hccl::RankId size = 1; size < 70; ++size) {
    std::vector<uint32_t> counts(size, 2);
    std::array<MultisetId, 2> halves{};
    for (hccl::RankId rank = 0; rank < size; ++rank) {
      MultisetId& half = halves[random.Below(2)];
      half = sets.Sum(half, sets.Only(rank, size));
    }
    EXPECT_EQ(sets.Sum(halves[0], halves[1]), sets.All(size));
    ++counts[size / 3];
    EXPECT_EQ(
        sets.Counts(sets.Sum(sets.Sum(sets.All(size), sets.Only(size / 3, size)), sets.All(size)), size),
        counts);
  }
}

const DataSlice kInput(INPUT, 0, 64);
const DataSlice kOutput(OUTPUT, 0, 64);
const DataSlice kLanding(SCRATCH, 0, 64);
const DataSlice kSpare(SCRATCH, 64, 64);

template <typename Instruction, typename... Arguments>
void Add(InsQueue& queue, const Arguments&... arguments) {
  queue.Append(std::make_unique<Instruction>(arguments...));
}

// One side of a two-rank all_reduce, in parts that the tests put together rightly or wrongly.
struct Side {
  template <typename Instruction, typename... Slices>
  void ToPeer(const Slices&... slices) const {
    Add<Instruction>(master, 1 - caller.rank(), caller.LinkTo(1 - caller.rank()), slices...);
  }
  template <typename Post, typename Wait>
  void Shake() const {
    ToPeer<Post>();
    ToPeer<Wait>();
  }
  void Ready() const { Shake<hccl::InsPostReady, hccl::InsWaitReady>(); }
  void Fin() const { Shake<hccl::InsPostFin, hccl::InsWaitFin>(); }
  void Ack() const { Shake<hccl::InsPostFinAck, hccl::InsWaitFinAck>(); }
  void Copy(const DataSlice& from, const DataSlice& to) const { Add<hccl::InsLocalCopy>(master, from, to); }
  void Reduce(const DataSlice& from, const DataSlice& to) const { master.Append(caller.Reduce(from, to)); }
  void Swap(const DataSlice& source = kInput) const {
    Ready();
    ToPeer<hccl::InsWrite>(source, kLanding);
    Fin();
    Ack();
  }
  void Sum() const {
    Copy(kInput, kOutput);
    Reduce(kLanding, kOutput);
  }
  void All() const {
    Swap();
    Sum();
  }
  // Forks a slave that does `work`.
  void Beside(std::unique_ptr<hccl::Instruction> work) const {
    const auto slave = master.Fork();
    Add<hccl::InsLocalPostTo>(master, slave->GetId());
    Add<hccl::InsLocalWaitFrom>(*slave, 0U);
    slave->Append(std::move(work));
    Add<hccl::InsLocalPostTo>(*slave, 0U);
  }
  void Join(hccl::QueueId slave) const { Add<hccl::InsLocalWaitFrom>(master, slave); }

  const hccl::Caller& caller;
  InsQueue& master;
};

Result ResultOf(const std::function<void(const Side&)>& fill, const std::string& step = "",
                const RunOptions& options = {.prove = true}) {
  const Scenario scenario = ScenarioOf(fmt::format(
      "{{chip: ideal, servers: 2, workload: [{{op: all_reduce, bytes: 64, algorithm: own, {}}}]}}", step));
  scenario.catalog->Add(hccl::Program{.name = "own",
                                      .ops = {hccl::Op::kAllReduce},
                                      .fill = [&](auto& caller, auto& master) { fill({caller, master}); }});
  return RunScenario(scenario, options);
}

std::string ErrorsOf(const Result& result) {
  std::string text;
  for (const Failure& error : result.errors) text += Title(error) + ": " + error.message + "\n";
  return text;
}

std::string Verdict(const std::function<void(const Side&)>& fill, const std::string& step = "") {
  return ErrorsOf(ResultOf(fill, step));
}

TEST(Prover, AcceptsARightProgram) { EXPECT_EQ(Verdict(&Side::All, "repeat: 3"), ""); }

TEST(Prover, NamesAMissingDoubledOrMisplacedContribution) {
  EXPECT_THAT(
      Verdict([](const Side& side) { side.Copy(kInput, kOutput); }),
      HasSubstr(
          "wrong_result: step 0, all_reduce: rank 0's output[0, 64) holds input[0, 64) of rank 0, but "
          "should hold the sum of input[0, 64) of ranks 0-1; it was last written by rank 0's LocalCopy"));
  EXPECT_THAT(Verdict([](const Side& side) {
                side.All();
                side.Reduce({INPUT, 16, 8}, {OUTPUT, 16, 8});
              }),
              AllOf(HasSubstr("output[16, 24) holds the sum of input[16, 24) of rank"), HasSubstr(" twice")));
  EXPECT_THAT(Verdict([](const Side& side) {
                side.All();
                side.Copy({OUTPUT, 0, 8}, {OUTPUT, 32, 8});
              }),
              HasSubstr("output[32, 40) holds the sum of input[0, 8) of ranks 0-1"));
  EXPECT_THAT(Verdict(&Side::Sum), HasSubstr("(unwritten memory)"));
  EXPECT_THAT(Verdict([](const Side& side) { side.Swap(); }), HasSubstr("no instruction wrote it"));
}

TEST(Prover, RefusesAnotherReductionAChangedInputAndStaleData) {
  EXPECT_THAT(Verdict([](const Side& side) {
                side.Swap();
                side.Copy(kInput, kOutput);
                Add<hccl::InsLocalReduce>(side.master, kLanding, kOutput, hccl::DataType::FP32,
                                          hccl::ReduceOp::MAX);
              }),
              HasSubstr("holds the fp32 max of"));
  EXPECT_THAT(Verdict([](const Side& side) {
                side.All();
                side.Copy(kOutput, kInput);
              }),
              HasSubstr("input[0, 64) holds the sum"));
  int fills = 0;
  const auto swaps_once = [&](const Side& side) { ++fills <= 2 ? side.All() : side.Sum(); };
  EXPECT_THAT(Verdict(swaps_once, "repeat: 2"), HasSubstr("from another call"));
}

TEST(Prover, FindsRacesThatTheTimingHides) {
  const auto reuses_source = [](const Side& side) {
    side.Copy(kInput, kSpare);
    side.Ready();
    side.ToPeer<hccl::InsWrite>(kSpare, kLanding);
    side.Fin();
    side.Copy(kLanding, kSpare);
    side.Ack();
    side.Sum();
  };
  EXPECT_THAT(Verdict(reuses_source),
              AllOf(HasSubstr("race: "), HasSubstr("on the NIC"), HasSubstr("scratch[64, 128)")));
  const auto never_ready = [](const Side& side) {
    side.ToPeer<hccl::InsWrite>(kInput, kLanding);
    side.Fin();
    side.Ack();
    side.Sum();
  };
  EXPECT_EQ(Verdict(never_ready), "");
  EXPECT_EQ(ErrorsOf(ResultOf(never_ready, "repeat: 2", {.data = true})), "");
  EXPECT_THAT(Verdict(never_ready, "repeat: 2"), AllOf(HasSubstr("race: "), HasSubstr("scratch[0, 64)")));
}

TEST(Prover, FindsANicThatOutlivesItsCallAndAnUnjoinedSlave) {
  EXPECT_THAT(Verdict([](const Side& side) {
                side.All();
                side.ToPeer<hccl::InsWrite>(kInput, kSpare);
              }),
              AllOf(HasSubstr("race: the end of rank"), HasSubstr("on the NIC")));
  EXPECT_THAT(Verdict([](const Side& side) {
                side.All();
                side.Beside(std::make_unique<hccl::InsLocalCopy>(kLanding, kSpare));
              }),
              AllOf(HasSubstr("slave queue 1 is not joined"), HasSubstr("left set")));
}

TEST(Prover, ConcurrentReductionsAreLegalButNotReproducible) {
  const auto at_once = [](const Side& side) {
    side.All();
    for (int slave = 0; slave < 2; ++slave) side.Beside(side.caller.Reduce(kInput, kLanding));
    side.Join(1);
    side.Join(2);
  };
  EXPECT_THAT(ResultOf(at_once).ops[0].unordered_reductions.value(), HasSubstr("in either order"));
  EXPECT_EQ(ResultOf(at_once, "dtype: int32").ops[0].unordered_reductions, "");
  EXPECT_EQ(ResultOf(&Side::All).ops[0].unordered_reductions, "");
}

TEST(Prover, FindsPostsThatCanMergeAndThoseLeftSet) {
  // Each rank's second post is a round trip after its first, but nothing says that the first was taken.
  EXPECT_THAT(Verdict([](const Side& side) {
                side.ToPeer<hccl::InsPostReady>();
                side.Fin();
                side.ToPeer<hccl::InsWaitReady>();
                side.All();
              }),
              HasSubstr("lost_notify: "));
  EXPECT_THAT(Verdict([](const Side& side) {
                side.All();
                side.ToPeer<hccl::InsPostReady>();
              }),
              AllOf(HasSubstr("lost_notify: nothing waits for"), Not(HasSubstr("race"))));
}

TEST(Prover, FollowsCounterNotifies) {
  const auto with_counters = [](int rounds, bool joins_each) {
    return Verdict([=](const Side& side) {
      side.Swap();
      const std::array slaves = {side.master.Fork(), side.master.Fork()};
      for (int round = 1; round <= rounds; ++round) {
        auto start = std::make_unique<hccl::InsLocalBcastPost>();
        auto join = std::make_unique<hccl::InsLocalWaitGroup>();
        for (const auto& slave : slaves) {
          const DataSlice half(OUTPUT, hccl::Bytes{32} * (slave->GetId() - 1), 32);
          start->Append(slave->GetId());
          join->Append(slave->GetId());
          Add<hccl::InsLocalWaitFrom>(*slave, 0U, hccl::NotifyType::COUNTER);
          Add<hccl::InsLocalCopy>(*slave, DataSlice(INPUT, half.GetOffset(), 32), half);
          if (joins_each || round == rounds) Add<hccl::InsLocalPostTo>(*slave, 0U, hccl::NotifyType::COUNTER);
        }
        side.master.Append(std::move(start));
        joins_each || round == rounds ? side.master.Append(std::move(join)) : side.Ready();
      }
      side.Reduce(kLanding, kOutput);
    });
  };
  EXPECT_EQ(with_counters(2, true), "");
  EXPECT_THAT(with_counters(2, false), HasSubstr("lost_notify: "));
}

TEST(Prover, BadAccessesFailTheJobWithOrWithoutAProof) {
  for (const bool prove : {false, true}) {
    EXPECT_THAT(ErrorsOf(ResultOf([](const Side& side) { side.Copy({INPUT, 1, 64}, kOutput); }, "",
                                  {.prove = prove})),
                AllOf(HasSubstr("out_of_bounds: "), HasSubstr("outside the input buffer of 64 bytes")));
    EXPECT_THAT(ErrorsOf(ResultOf([](const Side& side) { side.ToPeer<hccl::InsWrite>(kInput, kOutput); }, "",
                                  {.prove = prove})),
                AllOf(HasSubstr("out_of_bounds: "), HasSubstr("not shared")));
  }
  EXPECT_THAT(Verdict([](const Side& side) {
                Add<hccl::InsLocalCopyExtend>(side.master, hccl::DataBuffer(8, 8), hccl::DataBuffer(64, 8));
              }),
              AllOf(HasSubstr("out_of_bounds: "), HasSubstr("in no buffer of this call")));
}

// Different calls share the staging buffers and the notifies, so each must leave them fit for any other.
TEST(Prover, RandomSequencesOfCallsPassOnEveryChip) {
  constexpr std::array kSteps = {"op: all_reduce",
                                 "op: all_reduce, in_place: true, dtype: int64",
                                 "op: reduce_scatter",
                                 "op: all_gather, in_place: true",
                                 "op: broadcast, root: 1",
                                 "op: reduce, root: 2",
                                 "op: scatter",
                                 "op: all_to_all",
                                 "op: all_to_all_v",
                                 "op: all_reduce, algorithm: ring",
                                 "op: all_reduce, algorithm: nhr",
                                 "op: all_gather, algorithm: mesh",
                                 "op: batch_send_recv, pairs: [[0, 1], [1, 0], [2, 0], [1, 2]]"};
  sim::Random random(1);
  for (const char* chip : {"ideal", "910", "a2", "a3", "950"}) {
    for (const char* servers : {"[4]", "[8]", "[4, 4]", "[1, 1, 1]", "[2, 2, 2]", "[3, 2]"}) {
      std::string yaml = fmt::format(
          "chip: {}\nservers: {}\nenv: {{HCCL_BUFFSIZE: {}, HCCL_RDMA_QPS_PER_CONNECTION: {}, "
          "HCCL_MULTI_QP_THRESHOLD: 16}}\nworkload:\n",
          chip, servers, 1 + (7 * random.Below(2)), 1 + random.Below(3));
      for (int step = 0; step < 30; ++step) {
        const uint64_t bytes = uint64_t{960} << random.Below(14);
        yaml += fmt::format("- {{{}, bytes: {}}}\n", kSteps[random.Below(kSteps.size())], bytes);
        if (random.Below(4) != 0) continue;
        yaml += fmt::format(
            "- {{op: send, ranks: 2, peer: 0, bytes: {0}}}\n- {{op: recv, ranks: 0, peer: 2, bytes: {0}}}\n",
            bytes);
      }
      EXPECT_EQ(ErrorsOf(RunScenario(ScenarioOf(yaml), {.prove = true})), "") << yaml;
    }
  }
}

}  // namespace
}  // namespace hcclsim
