#include "tools/workload/communicator_plan.h"

#include <gmock/gmock.h>

#include "refusal.h"

namespace hcclsim {
namespace {

// A letter for each call's communicator, and a space after each step.
std::string PlanOf(const std::string& steps) {
  const Scenario scenario =
      ScenarioOf("{chip: ideal, servers: 3, groups: {pair: 0-1}, workload: [" + steps + "]}");
  const CommunicatorPlan plan(scenario);
  std::string letters;
  for (size_t step = 0; step < scenario.steps.size(); ++step) {
    for (size_t call = 0; call < scenario.steps[step].callers.size() * scenario.steps[step].repeat; ++call) {
      letters += static_cast<char>('a' + plan.CommunicatorOf(step, call));
    }
    letters += ' ';
  }
  return letters;
}

TEST(CommunicatorPlan, OneForEachGroupAndStream) {
  EXPECT_EQ(PlanOf("{op: barrier}, {op: barrier, group: pair}, {op: barrier}"), "aaa bb aaa ");
  EXPECT_EQ(PlanOf("{op: barrier}, {op: barrier, stream: 1, repeat: 2}, {op: barrier}"), "aaa bbbbbb aaa ");
}

TEST(CommunicatorPlan, CollectivesMeetInProgramOrderWhateverTheirStreams) {
  EXPECT_EQ(PlanOf("{op: barrier, ranks: 0-1, repeat: 2}, {op: barrier, ranks: 2, stream: 1}, {op: barrier, "
                   "ranks: 2}"),
            "aabb a b ");
  // The empty call takes no turn.
  EXPECT_EQ(PlanOf("{op: reduce, bytes: 0, ranks: 0}, {op: barrier, stream: 1}"), "a bbb ");
}

TEST(CommunicatorPlan, ASendMeetsItsOwnReceive) {
  EXPECT_EQ(PlanOf("{op: send, ranks: 0, peer: 1, bytes: 4}, {op: send, ranks: 1, peer: 0, bytes: 4},"
                   "{op: send, ranks: 0, peer: 1, bytes: 4, stream: 2},"
                   "{op: recv, ranks: 1, peer: 0, bytes: 4, stream: 1, repeat: 2}, {op: recv, ranks: 0, "
                   "peer: 1, bytes: 4, stream: 1}"),
            "a a b ab a ");
}

TEST(CommunicatorPlan, ABatchTiesItsPartnersTogether) {
  const std::string batch =
      "{op: batch_send_recv, ranks: 0, pairs: [[0, 1], [0, 1], [0, 2]], bytes: 4},"
      "{op: recv, ranks: 1-2, peer: 0, bytes: 4, stream: 1},";
  EXPECT_EQ(PlanOf(batch + "{op: recv, ranks: 1, peer: 0, bytes: 4, stream: 1}, {op: barrier}"),
            "a aa a bbb ");
  EXPECT_THAT(RefusalOf([&] { PlanOf(batch + "{op: recv, ranks: 1, peer: 0, bytes: 4, stream: 2}"); }),
              testing::HasSubstr("workload.2.stream: a batch_send_recv ties"));
}

}  // namespace
}  // namespace hcclsim
