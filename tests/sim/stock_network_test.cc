#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "sim/child_process.h"
#include "sim/network.h"
#include "sim/random.h"

namespace hcclsim::sim {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Bandwidth kGigabyte = Bandwidth::GigabytesPerSecond(1);

// Traffic that is laid out ahead, with times in microseconds, and what became of each flow.
class Traffic final : private Handler {
 public:
  struct Flow {
    std::vector<Hop> hops;
    double start = 0;
    FlowId id = 0;
    double end = -1;
    double bytes_left = -1;
  };

  Traffic(decltype(MakeFlowNetwork)* make, const std::vector<Bandwidth>& capacities)
      : network(make(engine, capacities)) {}

  void At(double time, std::function<void()> action) {
    engine.At(Duration::FromPicoseconds(time * 1e6), Later(std::move(action)));
  }

  Flow& Send(double time, std::vector<Hop> hops, double bytes) {
    Flow& flow = flows.emplace_back(Flow{std::move(hops), time});
    At(time, [this, &flow, bytes] {
      flow.id = network->Start(flow.hops, bytes,
                               Later([this, &flow] { flow.end = engine.now().InMicroseconds(); }));
    });
    return flow;
  }
  void CancelAt(double time, Flow& flow) {
    At(time, [this, &flow] {
      if (flow.end < 0) flow.bytes_left = network->Cancel(flow.id);
    });
  }
  void SetCapacityAt(double time, LinkId link, Bandwidth capacity) {
    At(time, [this, link, capacity] { network->SetCapacity(link, capacity); });
  }

  Engine engine;
  std::unique_ptr<Network> network;
  std::deque<Flow> flows;

 private:
  Callback Later(std::function<void()> action) {
    actions_.push_back(std::move(action));
    return {this, static_cast<uint32_t>(actions_.size() - 1)};
  }
  void Handle(uint32_t tag) override { actions_[tag](); }

  std::deque<std::function<void()>> actions_;
};

TEST(StockNetwork, GivesMaxMinRates) {
  // The narrow link holds the first flow to 1 GB/s, which leaves 3 to the second until it has finished.
  Traffic traffic(MakeStockNetwork, {kGigabyte, kGigabyte * 4});
  const auto& both = traffic.Send(0, {{0}, {1}}, 1e6);
  const auto& wide = traffic.Send(0, {{1}}, 7e6);
  traffic.engine.Run();
  EXPECT_EQ(both.end, 1000);
  EXPECT_EQ(wide.end, 2000);
}

TEST(StockNetwork, SpeedsAFlowUpWhenItsLinkRecovers) {
  Traffic traffic(MakeStockNetwork, {kGigabyte});
  const auto& flow = traffic.Send(0, {{0}}, 5e6);
  traffic.SetCapacityAt(1000, 0, kGigabyte * 4);
  traffic.engine.Run();
  EXPECT_EQ(flow.end, 2000);
}

TEST(StockNetwork, CancelsFlowsAtEveryStage) {
  Traffic traffic(MakeStockNetwork, {kGigabyte, kGigabyte});
  auto& midway = traffic.Send(0, {{0}}, 3e6);
  const auto& other = traffic.Send(0, {{0}}, 3e6);
  auto& at_start = traffic.Send(10, {{0}}, 7);
  auto& at_end = traffic.Send(0, {{1}}, 1e6);
  traffic.CancelAt(2000, midway);
  traffic.CancelAt(10, at_start);
  traffic.CancelAt(1000, at_end);
  traffic.engine.Run();
  EXPECT_NEAR(midway.bytes_left, 2e6, 1e-3);
  EXPECT_EQ(at_start.bytes_left, 7);
  EXPECT_EQ(at_end.bytes_left, 0);
  EXPECT_THAT((std::vector{midway.end, at_start.end, at_end.end}), ::testing::Each(-1));
  EXPECT_EQ(other.end, 4000);
  EXPECT_EQ(traffic.engine.now(), Duration::Microseconds(4000));
}

TEST(StockNetwork, TimesEmptyTinyAndVeryLongFlows) {
  Traffic traffic(MakeStockNetwork, {kGigabyte, kGigabyte, kGigabyte * 0.7});
  const auto& empty = traffic.Send(5, {{0}}, 0);
  const auto& tiny = traffic.Send(5, {{1}}, 0.25);
  const auto& days = traffic.Send(0.123456, {{2}}, 7e14);
  traffic.engine.Run();
  EXPECT_EQ(empty.end, 5);
  EXPECT_DOUBLE_EQ(tiny.end, 5.00025);
  EXPECT_NEAR(days.end, 1e12 + 0.123456, 1e-3);
}

TEST(StockNetwork, TakesNewFlowsAfterAStop) {
  Traffic traffic(MakeStockNetwork, {kGigabyte});
  const auto& first = traffic.Send(0, {{0}}, 2e6);
  traffic.At(1000, [&] { traffic.engine.Stop(); });
  traffic.engine.Run();
  const auto& second = traffic.Send(1000, {{0}}, 2e6);
  traffic.engine.Run();
  EXPECT_EQ(first.end, 3000);
  EXPECT_EQ(second.end, 4000);
}

TEST(StockNetwork, ExpressesOneShareOfALinkAtATime) {
  Traffic traffic(MakeStockNetwork, {kGigabyte});
  const auto& quarter = traffic.Send(0, {{0, 0.25F}}, 4e6);
  const auto& half = traffic.Send(1000, {{0, 0.5F}}, 4e6);
  traffic.engine.Run();
  EXPECT_EQ(quarter.end, 1000);
  EXPECT_EQ(half.end, 3000);

  traffic.Send(3000, {{0, 0.25F}}, 1);
  traffic.Send(3000, {{0, 0.5F}}, 1);
  EXPECT_THAT([&] { traffic.engine.Run(); }, ThrowsMessage<Unsupported>(HasSubstr("different shares")));
}

void AddRandomTraffic(Traffic& traffic, uint32_t links, Random random) {
  std::vector<float> shares(links);
  for (float& share : shares) share = 1.0F / static_cast<float>(1 + random.Below(3));
  // A coarse grid makes events coincide.
  const auto time = [&] {
    return random.Below(2) == 0 ? 100.0 * random.Below(20) : 2000 * random.Fraction();
  };
  for (uint32_t count = 20 + random.Below(80); count > 0; --count) {
    std::vector<Hop> hops;
    for (uint32_t length = 1 + random.Below(4); length > 0; --length) {
      const LinkId link = random.Below(links);
      if (std::ranges::count(hops, link, &Hop::link) == 0) hops.push_back({link, shares[link]});
    }
    const double start = time();
    auto& flow = traffic.Send(start, hops, 1e3 * (1 << random.Below(13)) * (1 + random.Fraction()));
    if (random.Below(6) == 0) traffic.CancelAt(start + time(), flow);
    if (random.Below(4) == 0)
      traffic.SetCapacityAt(2 * time(), random.Below(links), kGigabyte * (1 + random.Below(50)));
  }
}

TEST(StockNetwork, AgreesWithTheFlowNetworkOnRandomContendedTraffic) {
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Bandwidth> capacities(2 + random.Below(20));
    for (Bandwidth& capacity : capacities) capacity = kGigabyte * (1 + random.Below(25));
    Traffic ours(MakeFlowNetwork, capacities);
    Traffic stock(MakeStockNetwork, capacities);
    for (Traffic* traffic : {&ours, &stock}) {
      AddRandomTraffic(*traffic, static_cast<uint32_t>(capacities.size()), random);
      traffic->engine.Run();
    }
    for (size_t index = 0; index < stock.flows.size(); ++index) {
      const Traffic::Flow& expected = stock.flows[index];
      const double duration = std::abs(expected.end - expected.start);
      ASSERT_TRUE(expected.end >= 0 || expected.bytes_left >= 0);
      ASSERT_NEAR(ours.flows[index].end, expected.end, 1e-3 * duration) << index;
      ASSERT_NEAR(ours.flows[index].bytes_left, expected.bytes_left, 1e-3 * std::abs(expected.bytes_left))
          << index;
    }
  }
}

TEST(ChildProcess, PassesAnswersAndErrorsBack) {
  ChildProcess child([](Message& question) {
    const std::string_view text = question.TakeText();
    if (text.empty()) throw std::invalid_argument("nothing to count");
    return Message().Put(text.size());
  });
  EXPECT_THAT([&] { child.Ask(Message().PutText("")); }, ThrowsMessage<Unsupported>("nothing to count"));
  EXPECT_EQ(child.Ask(Message().PutText(std::string(3'000'000, 'x'))).Take<size_t>(), 3'000'000);
}

TEST(ChildProcess, TurnsADeathIntoAnExceptionAndLeavesNoZombie) {
  ChildProcess aborts([](Message&) -> Message {
    std::fputs("last words\n", stderr);
    std::abort();
  });
  ChildProcess killed([](Message&) -> Message { return Message().Put(raise(SIGKILL)); });
  {
    const ChildProcess idle([](Message& question) { return question; });
  }
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT([&] { aborts.Ask({}); }, ThrowsMessage<Unsupported>(HasSubstr("last words")));
  }
  EXPECT_THAT([&] { killed.Ask({}); }, ThrowsMessage<Unsupported>(HasSubstr("Killed")));
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

}  // namespace
}  // namespace hcclsim::sim
