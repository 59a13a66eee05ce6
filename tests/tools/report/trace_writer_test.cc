#include "tools/report/trace_writer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "sim/random.h"

namespace hcclsim {
namespace {

using hccl::TaskKind;
using nlohmann::json;

class TraceWriterTest : public testing::Test {
 protected:
  // The complete events, each with the name of its track as "track".
  std::vector<json> Finish() {
    writer.Finish();
    std::map<int, json> tracks;
    std::vector<json> slices;
    json trace = json::parse(out.str());
    for (json& event : trace.at("traceEvents")) {
      if (event["name"] == "thread_name") tracks[event["tid"]] = event["args"]["name"];
      if (event["ph"] != "X") continue;
      event["track"] = tracks.at(event["tid"]);
      slices.push_back(event);
    }
    return slices;
  }

 public:
  std::ostringstream out;
  TraceWriter writer{out, {"world", "a \"b\"\\\n"}};
};

TEST_F(TraceWriterTest, NothingIsValidJson) { EXPECT_TRUE(Finish().empty()); }

TEST_F(TraceWriterTest, NamesTasksAsHcclDoes) {
  const std::vector<std::tuple<TaskKind, LinkType, std::string, std::string>> cases = {
      {TaskKind::kLocalCopy, LinkType::kOnChip, "Memcpy", "SDMA"},
      {TaskKind::kRead, LinkType::kHccs, "Memcpy", "SDMA"},
      {TaskKind::kWriteReduce, LinkType::kHccs, "Reduce_Inline", "SDMA"},
      {TaskKind::kKernelReduce, LinkType::kOnChip, "Reduce_TBE", "SDMA"},
      {TaskKind::kRecord, LinkType::kOnChip, "Notify_Record", "LOCAL"},
      {TaskKind::kPeerRecord, LinkType::kHccs, "Notify_Record", "SDMA"},
      {TaskKind::kWait, LinkType::kUb, "Notify_Wait", "LOCAL"},
      {TaskKind::kRdmaRecord, LinkType::kRoce, "RDMASend", "RDMA"},
      {TaskKind::kRdmaWriteReduce, LinkType::kRoce, "RDMASend", "RDMA"},
      {TaskKind::kRdmaWrite, LinkType::kUb, "Ub_Write_Or_Read", "UB"},
      {TaskKind::kReadReduce, LinkType::kUb, "Ub_Reduce_Inline", "UB"},
      {TaskKind::kPeerRecord, LinkType::kUb, "Ub_Inline_Write", "UB"},
  };
  for (const auto& each : cases)
    writer.OnTask({.task = {.kind = std::get<0>(each)}, .link = std::get<1>(each)});
  const std::vector<json> slices = Finish();
  ASSERT_EQ(slices.size(), cases.size());
  for (size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(slices[i]["name"], std::get<2>(cases[i]));
    EXPECT_EQ(slices[i]["args"]["transport type"], std::get<3>(cases[i]));
  }
  EXPECT_EQ(slices[7]["args"]["size(Byte)"], 4);
}

TEST_F(TraceWriterTest, DescribesATaskToThePicosecond) {
  const Duration start = Duration::Seconds(1'000'000) + Duration{7};
  writer.OnTask(
      {.task = {.kind = TaskKind::kReadReduce, .reduction = {hccl::DataType::BFP16}, .size = 50'000},
       .rank = 3,
       .peer = 5,
       .queue = 2,
       .link = LinkType::kHccs,
       .start = start,
       .end = start + Duration::Microseconds(2)});
  const json slice = Finish().at(0);
  EXPECT_THAT(out.str(), testing::HasSubstr(R"("ts":1000000000000.000007,"dur":2.000000)"));
  EXPECT_EQ(slice["pid"], 3);
  EXPECT_EQ(slice["track"], "Plane 2");
  EXPECT_EQ(slice["args"],
            json::parse(R"json({"notify_id": "18446744073709551615", "stream id": 2, "task id": 0,
    "task type": "Reduce_Inline", "src rank": 5, "dst rank": 3, "transport type": "SDMA", "size(Byte)": 50000,
    "data type": "BFP16", "link type": "HCCS", "bandwidth(GB/s)": 25})json"));
}

TEST_F(TraceWriterTest, CountsTheCallsOfEachGroup) {
  const hccl::Call call{.count = 9};
  for (const CommunicatorId group : {0U, 1U, 1U}) {
    writer.OnCallEnd({.call = &call, .algorithm = "ring", .communicator = group, .communicator_size = 4});
  }
  writer.OnCallEnd({.stream = 1});
  const std::vector<json> slices = Finish();
  ASSERT_EQ(slices.size(), 4);
  EXPECT_EQ(slices[0]["track"], "Group world Communication");
  EXPECT_EQ(slices[0]["args"]["count"], 9);
  EXPECT_EQ(slices[0]["args"]["alg_type"], "ring");
  EXPECT_EQ(slices[2]["name"], "hcom_allReduce__1_1_1");
  EXPECT_EQ(slices[2]["track"], "Group a \"b\"\\\n Communication");
  EXPECT_EQ(slices[3]["track"], "Compute (stream 1)");
}

TEST_F(TraceWriterTest, TransfersOnOneTrackNeverOverlap) {
  sim::Random random(1);
  constexpr int kTransfers = 500;
  for (int end = 10; end < 10 + kTransfers; ++end) {
    writer.OnTask({.task = {.kind = TaskKind::kRdmaWrite},
                   .on_nic = true,
                   .peer = 1,
                   .start = Duration::Microseconds(end - int64_t{random.Below(8)}),
                   .end = Duration::Microseconds(end)});
  }
  const std::vector<json> slices = Finish();
  ASSERT_EQ(slices.size(), kTransfers);
  std::map<int, double> busy_until;
  for (const json& slice : slices) {
    EXPECT_EQ(slice["track"], "NIC with rank 1");
    EXPECT_GE(slice["ts"].get<double>(), busy_until[slice["tid"]]);
    busy_until[slice["tid"]] = slice["ts"].get<double>() + slice["dur"].get<double>();
  }
  EXPECT_LE(busy_until.size(), 8);
}

}  // namespace
}  // namespace hcclsim
