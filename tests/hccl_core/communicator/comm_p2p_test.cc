#include "hccl_core/communicator/comm_p2p.h"

#include <gmock/gmock.h>

#include <set>

#include "fake_platform.h"
#include "hccl_core/instruction/ins_queue.h"
#include "hccl_core/instruction/lowering.h"

namespace hccl {
namespace {

using enum BufferType;
using testing::ElementsAre;

// Two ranks on one 910 server, each with all that it needs for a link to the other. Tests spoil one thing.
class CommP2PTest : public testing::Test {
 protected:
  struct Side {
    RankId user_rank;
    RankId rank;
    RankId destination;
    std::unique_ptr<NotifyPool> pool = std::make_unique<NotifyPool>();
    std::map<HcclIpAddress, HcclNetDevCtx> nics;
    DeviceMem input;
    DeviceMem output;
    std::unique_ptr<CommP2P> comm;
  };

  CommP2PTest() {
    for (RankId rank = 0; rank < 2; ++rank) {
      ranks_.push_back({.userRank = rank,
                        .devicePhyId = static_cast<int32_t>(rank),
                        .deviceType = DevType::DEV_TYPE_910,
                        .serverId = "left",
                        .nicIp = {HcclIpAddress("192.0.2." + std::to_string(rank + 1))}});
      FakeDevice& device = platform_.device(rank);
      sides_.push_back({.user_rank = rank,
                        .rank = rank,
                        .destination = 1 - rank,
                        .input = DeviceMem::alloc(device, 64),
                        .output = DeviceMem::alloc(device, 64)});
      EXPECT_EQ(sides_[rank].pool->Init(&device), HCCL_SUCCESS);
      EXPECT_EQ(sides_[rank].pool->RegisterOp("send"), HCCL_SUCCESS);
      Open(rank, NicType::VNIC_TYPE, HcclIpAddress(rank));
    }
  }

  void Open(RankId rank, NicType type, const HcclIpAddress& address) {
    EXPECT_EQ(HcclNetOpenDev(&sides_[rank].nics[address], type, 0, 0, address), HCCL_SUCCESS);
  }

  HcclResult Init(RankId index) {
    Side& side = sides_[index];
    side.comm = std::make_unique<CommP2P>("job", side.user_rank, user_rank_size_, side.rank,
                                          static_cast<RankId>(ranks_.size()), TopoType::TOPO_TYPE_8P_RING,
                                          &platform_.device(index), side.pool, side.nics, exchanger_, ranks_,
                                          side.input, side.output, false, "send", side.destination);
    return side.comm->Init();
  }

  void Submit(RankId rank, const InsQueue& queue) {
    const CommP2P& comm = *sides_[rank].comm;
    const auto find_link = [&](const LinkData& link) {
      return comm.GetTransportByUserRank(link.GetRemoteRankId());
    };
    Lower(queue, {Interpreter(*comm.GetEndpoint()), comm.GetEndpoint()->exported(), find_link},
          platform_.device(rank).queues);
  }

  // Brings the link up, and writes rank 0's input to rank 1's output, which rank 1 then copies to its input.
  void ExpectDataToCross(BasePortType port) {
    ASSERT_EQ(Init(1), HCCL_SUCCESS);
    EXPECT_EQ(sides_[1].comm->GetTransportByUserRank(0), nullptr);
    ASSERT_EQ(Init(0), HCCL_SUCCESS);
    const LinkData out(port, 0, 1, 0, 0);
    const LinkData in(port, 1, 0, 0, 0);
    InsQueue sender;
    sender.Append(std::make_unique<InsWaitReady>(1, out));
    sender.Append(std::make_unique<InsWrite>(1, out, DataSlice(INPUT, 0, 12), DataSlice(OUTPUT, 8, 12)));
    sender.Append(std::make_unique<InsPostFin>(1, out));
    InsQueue receiver;
    receiver.Append(std::make_unique<InsPostReady>(0, in));
    receiver.Append(std::make_unique<InsWaitFin>(0, in));
    receiver.Append(std::make_unique<InsLocalCopy>(DataSlice(OUTPUT, 8, 12), DataSlice(INPUT, 0, 12)));
    platform_.device(0).Write(sides_[0].input.ptr(), {7, 8, 9});
    Submit(0, sender);
    EXPECT_FALSE(platform_.Run());
    Submit(1, receiver);
    EXPECT_TRUE(platform_.Run());
    EXPECT_THAT(platform_.device(1).Read(sides_[1].input.ptr(), 4), ElementsAre(7, 8, 9, 0));
  }

  FakePlatform platform_;
  IntraExchanger exchanger_ = CreateIntraExchanger();
  RankId user_rank_size_ = 2;
  std::vector<RankInfo> ranks_;
  std::vector<Side> sides_;
};

TEST_F(CommP2PTest, OneRankNeedsNoPoolAndNoDestination) {
  ranks_.pop_back();
  user_rank_size_ = 5;
  sides_[0] = {.user_rank = 1, .rank = 0, .destination = kInvalidRank, .pool = nullptr};
  EXPECT_EQ(Init(0), HCCL_SUCCESS);
}

TEST_F(CommP2PTest, RefusesItselfAsDestination) {
  sides_[0].destination = 0;
  EXPECT_EQ(Init(0), HCCL_E_PARA);
}

TEST_F(CommP2PTest, RefusesAListOfRanksOutsideTheUsersCommunicator) {
  ranks_[0].userRank = 2;
  ranks_[1].userRank = 3;
  EXPECT_EQ(Init(0), HCCL_E_PARA);
}

TEST_F(CommP2PTest, RefusesARankPastTheEnd) {
  sides_[0].rank = 3;
  sides_[1].user_rank = 2;
  EXPECT_EQ(Init(0), HCCL_E_PARA);
  EXPECT_EQ(Init(1), HCCL_E_PARA);
}

TEST_F(CommP2PTest, AVirtualNicDoesNotReachAnotherServer) {
  ranks_[1].serverId = "right";
  EXPECT_EQ(Init(0), HCCL_E_PTR);
}

TEST_F(CommP2PTest, The310P3StaysInsideItsServer) {
  ranks_[0].deviceType = DevType::DEV_TYPE_310P3;
  ranks_[1].serverId = "right";
  EXPECT_EQ(Init(0), HCCL_E_PARA);
}

TEST_F(CommP2PTest, NeedsAPoolThatKnowsItsTag) {
  EXPECT_EQ(sides_[0].pool->UnregisterOp("send"), HCCL_SUCCESS);
  EXPECT_EQ(Init(0), HCCL_E_PARA);
  sides_[1].pool = nullptr;
  EXPECT_EQ(Init(1), HCCL_E_PTR);
}

TEST_F(CommP2PTest, CarriesDataInsideAServer) {
  ExpectDataToCross({PortDeploymentType::P2P, ConnectProtoType::HCCS});
}

TEST_F(CommP2PTest, CarriesDataBetweenServers) {
  ranks_[1].serverId = "right";
  for (RankId rank = 0; rank < 2; ++rank) Open(rank, NicType::DEVICE_NIC_TYPE, ranks_[rank].nicIp[0]);
  ExpectDataToCross({PortDeploymentType::DEV_NET, ConnectProtoType::RDMA});
}

TEST(NotifyPool, ATagIsRegisteredOnceAndBeforeUse) {
  FakePlatform platform;
  NotifyPool pool;
  NotifyId notify = 0;
  EXPECT_EQ(pool.Init(nullptr), HCCL_E_PTR);
  EXPECT_EQ(pool.Init(&platform.device(0)), HCCL_SUCCESS);
  EXPECT_EQ(pool.Alloc("a", 1, notify), HCCL_E_PARA);
  EXPECT_EQ(pool.UnregisterOp("a"), HCCL_E_PARA);
  EXPECT_EQ(pool.RegisterOp("a"), HCCL_SUCCESS);
  EXPECT_EQ(pool.RegisterOp("a"), HCCL_E_PARA);
  EXPECT_EQ(pool.Alloc("a", 1, notify), HCCL_SUCCESS);
}

TEST(NotifyPool, OpsShareNotifiesExceptWithAllToAll) {
  FakePlatform platform;
  NotifyPool pool;
  pool.Init(&platform.device(0));
  const auto alloc = [&](std::string_view tag, RankId remote) {
    NotifyId first = 0;
    EXPECT_EQ(pool.Alloc(tag, remote, first), HCCL_SUCCESS);
    return first;
  };
  for (const std::string_view tag : {"a", "b", "my_AlltoAll_1"}) pool.RegisterOp(tag);
  const NotifyId first = alloc("a", 1);
  const NotifyId second = alloc("a", 1);
  EXPECT_EQ(alloc("b", 1), first);
  EXPECT_EQ(alloc("b", 1), second);
  pool.UnregisterOp("a");
  pool.RegisterOp("a");
  EXPECT_EQ(alloc("a", 1), first);
  EXPECT_THAT(std::set({first, second, alloc("a", 2), alloc("my_AlltoAll_1", 1)}), testing::SizeIs(4));
  EXPECT_EQ(platform.notify_count(), 4 * kLinkNotifies);
}

}  // namespace
}  // namespace hccl
