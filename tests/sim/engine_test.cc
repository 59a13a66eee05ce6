#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "sim/network.h"
#include "sim/random.h"

namespace hcclsim::sim {
namespace {

using testing::ElementsAre;

struct Script final : Handler {
  explicit Script(std::function<void(uint32_t)> action) : run(std::move(action)) {}
  void Handle(uint32_t tag) override { run(tag); }

  std::function<void(uint32_t)> run;
};

TEST(Engine, RunsEventsByTimeAndThenAsScheduledInEveryNewEngine) {
  Random random(1);
  for (int simulation = 0; simulation < 500; ++simulation) {
    Engine engine;
    std::vector<std::pair<int64_t, uint32_t>> scheduled;
    std::vector<std::pair<int64_t, uint32_t>> ran;
    const auto schedule = [&](Handler* handler) {
      scheduled.emplace_back(engine.now().ps + (int64_t{random.Below(4)} << (20 * random.Below(3))),
                             scheduled.size());
      engine.At({scheduled.back().first}, {handler, scheduled.back().second});
    };
    Script script([&](uint32_t tag) {
      ran.emplace_back(engine.now().ps, tag);
      if (scheduled.size() < 60) schedule(&script);
    });
    for (int i = 0; i < 20; ++i) schedule(&script);
    engine.Run();
    std::ranges::sort(scheduled);
    ASSERT_EQ(ran, scheduled);
  }
}

TEST(Engine, StopsAfterTheInstantAndGoesOnFromThere) {
  Engine engine;
  std::vector<uint32_t> ran;
  Script script([&](uint32_t tag) {
    ran.push_back(tag);
    if (tag == 1) engine.Stop();
  });
  engine.At({5}, {&script, 1});
  engine.At({5}, {&script, 2});
  engine.At({6}, {&script, 3});
  engine.Run();
  EXPECT_THAT(ran, ElementsAre(1, 2));
  engine.Run();
  EXPECT_THAT(ran, ElementsAre(1, 2, 3));
  engine.At(Duration::Never(), {&script, 4});
  EXPECT_THROW(engine.Run(), Unsupported);
}

struct Flow {
  std::vector<Hop> hops;
  double kilobytes;
  int64_t start = 0;
};

// Capacities are in GB/s, which is kilobytes a microsecond; times are in microseconds.
void ExpectEnds(const std::vector<double>& rates, const std::vector<Flow>& flows,
                const std::vector<double>& expected) {
  Engine engine;
  std::vector<Bandwidth> capacities(rates.size());
  std::ranges::transform(rates, capacities.begin(), Bandwidth::GigabytesPerSecond);
  const std::unique_ptr<Network> network = MakeFlowNetwork(engine, capacities);
  std::vector<double> ends(flows.size());
  Script end([&](uint32_t flow) { ends[flow] = engine.now().InMicroseconds(); });
  Script start(
      [&](uint32_t flow) { network->Start(flows[flow].hops, 1000 * flows[flow].kilobytes, {&end, flow}); });
  for (uint32_t flow = 0; flow < flows.size(); ++flow)
    engine.At(Duration::Microseconds(flows[flow].start), {&start, flow});
  engine.Run();
  EXPECT_THAT(ends, testing::Pointwise(testing::DoubleNear(1e-5), expected));
}

TEST(MaxMin, FlowsShareALinkAndTakeUpWhatOthersLeave) {
  ExpectEnds({6}, {{{{0}}, 20}, {{{0}}, 50}, {{{0}}, 110}}, {10, 20, 30});
  ExpectEnds({10}, {{{{0}}, 200}, {{{0}}, 25, 10}}, {22.5, 15});
}

TEST(MaxMin, AFlowHeldBackElsewhereLeavesItsShare) {
  // The long flow gets 1 on the narrow link, which leaves 9 of the wide one.
  ExpectEnds({10, 2}, {{{{0}, {1}}, 100}, {{{0}}, 90}, {{{1}}, 100}}, {100, 10, 100});
  // A parking lot: every link gives half to the flow that crosses them all.
  ExpectEnds({4, 4, 4}, {{{{0}, {1}, {2}}, 40}, {{{0}}, 20}, {{{1}}, 20}, {{{2}}, 20}}, {15, 10, 10, 10});
}

TEST(MaxMin, ASprayedFlowLoadsEachLinkByItsShare) {
  ExpectEnds({3, 3}, {{{{0, 0.5}, {1, 0.5}}, 80}, {{{0}}, 20}}, {20, 10});
}

}  // namespace
}  // namespace hcclsim::sim
