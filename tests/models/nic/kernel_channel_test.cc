#include "models/nic/kernel_channel.h"

#include <gmock/gmock.h>

#include "hccl_core/roce/hcomm.h"
#include "hccl_core/types/errors.h"
#include "models/memory/real_memory.h"
#include "topology/test_cluster.h"

namespace hcclsim {
namespace {

using testing::HasSubstr;

constexpr hccl::Bytes kRegionBytes = 100'000;
constexpr Duration kLatency = Duration::Microseconds(2);  // Two links of 1 us, through the switch.

// At 25 GB/s.
constexpr Duration WireTime(int64_t bytes) { return {40 * bytes}; }

// A kernel on rank 0 with a channel of depth 10 to rank 1. Byte i of rank r's region starts as Pattern(r, i).
struct Kernel {
  explicit Kernel(const ClusterSpec& cluster = TestCluster(3, 1), KernelQueueSpec spec = {10, 10})
      : machine(cluster, {}), local(Region(0)), remote(Region(1)), channel(machine, regions, 0, 1, spec) {
    machine.observers.push_back(&memory);
    channel.Add(local);
    channel.Add(remote);
    hcomm.Init(scratch.data(), 512);
  }

  static std::vector<std::byte> Pattern(hccl::RankId rank, size_t offset, size_t size) {
    std::vector<std::byte> bytes(size);
    for (size_t i = 0; i < size; ++i)
      bytes[i] = static_cast<std::byte>((offset + i + (size_t{100} * rank)) % 251);
    return bytes;
  }

  MemoryRegion Region(hccl::RankId rank) {
    const hccl::Address address = machine.devices[rank].Allocate(kRegionBytes);
    memory.Write(rank, address, Pattern(rank, 0, kRegionBytes));
    return regions.Register(rank, {address, kRegionBytes});
  }

  // Whether those bytes of `region` are the ones that rank `origin` had there at the start.
  bool Holds(const MemoryRegion& region, size_t offset, size_t size, hccl::RankId origin) const {
    std::vector<std::byte> bytes(size);
    memory.Read(region.rank, region.buffer.GetAddr() + offset, bytes);
    return bytes == Pattern(origin, offset, size);
  }

  template <bool kCommit = true>
  int32_t Write(size_t offset, size_t size) {
    return hcomm.WriteNbi<kCommit>(channel.handle(), remote.buffer.GetAddr() + offset,
                                   local.buffer.GetAddr() + offset, size);
  }
  int32_t Drain() { return hcomm.Drain(channel.handle()); }

  Machine machine;
  RealMemory memory;
  MemoryRegions regions;
  MemoryRegion local;
  MemoryRegion remote;
  KernelChannel channel;
  std::array<uint8_t, 512> scratch = {};
  AscendC::Hcomm<AscendC::COMM_PROTOCOL_ROCE> hcomm;
};

TEST(KernelChannel, AWriteTakesLatencyPlusBytesOverRate) {
  Kernel kernel;
  EXPECT_EQ(kernel.Write(8, 50'000), 0);
  EXPECT_TRUE(kernel.Holds(kernel.remote, 0, kRegionBytes, 1));
  EXPECT_EQ(kernel.Drain(), 0);
  EXPECT_EQ(kernel.machine.engine.now(), kLatency + WireTime(50'000));
  EXPECT_TRUE(kernel.Holds(kernel.remote, 0, 8, 1));
  EXPECT_TRUE(kernel.Holds(kernel.remote, 8, 50'000, 0));
  EXPECT_TRUE(kernel.Holds(kernel.remote, 50'008, 100, 1));
}

TEST(KernelChannel, AReadPaysTheLatencyBothWays) {
  Kernel kernel;
  EXPECT_EQ(kernel.hcomm.ReadNbi(kernel.channel.handle(), kernel.local.buffer.GetAddr(),
                                 kernel.remote.buffer.GetAddr(), 1000),
            0);
  EXPECT_EQ(kernel.Drain(), 0);
  EXPECT_EQ(kernel.machine.engine.now(), kLatency * 2 + WireTime(1000));
  EXPECT_TRUE(kernel.Holds(kernel.local, 0, 1000, 1));
}

TEST(KernelChannel, NothingMovesBeforeTheCommitWhichPaysForOneDoorbell) {
  ClusterSpec cluster = TestCluster(2, 1);
  cluster.chip.device.doorbell = Duration::Nanoseconds(300);
  Kernel kernel(cluster);
  for (size_t i = 0; i < 3; ++i) EXPECT_EQ(kernel.Write<false>(1000 * i, 1000), 0);
  kernel.machine.engine.Run();
  EXPECT_EQ(kernel.Drain(), -1);
  EXPECT_TRUE(kernel.Holds(kernel.remote, 0, 3000, 1));
  EXPECT_EQ(kernel.hcomm.Commit(kernel.channel.handle()), 0);
  EXPECT_EQ(kernel.Drain(), 0);
  EXPECT_EQ(kernel.machine.engine.now(), Duration::Nanoseconds(300) + kLatency + WireTime(3000));
  EXPECT_TRUE(kernel.Holds(kernel.remote, 0, 3000, 0));
}

TEST(KernelChannel, AFullQueueOfTenEmptiesBeforeItGoesOnAlsoAcrossTheCounterWrap) {
  for (const uint32_t first : {0U, UINT32_MAX - 40, UINT32_MAX}) {
    Kernel kernel(TestCluster(2, 1), {10, 10, first});
    for (size_t i = 0; i < 95; ++i) ASSERT_EQ(kernel.Write(1000 * i, 1000), 0);
    EXPECT_EQ(kernel.Drain(), 0);
    EXPECT_EQ(kernel.machine.engine.now(), kLatency * 10 + WireTime(95'000));
    EXPECT_TRUE(kernel.Holds(kernel.remote, 0, 95'000, 0));
  }
}

TEST(KernelChannel, TwoChannelsShareTheirLink) {
  Kernel kernel;
  const MemoryRegion third = kernel.Region(2);
  KernelChannel other(kernel.machine, kernel.regions, 0, 2);
  other.Add(kernel.local);
  other.Add(third);
  EXPECT_EQ(kernel.Write(0, 30'000), 0);
  EXPECT_EQ(
      kernel.hcomm.WriteNbi(other.handle(), third.buffer.GetAddr(), kernel.local.buffer.GetAddr(), 10'000),
      0);
  EXPECT_EQ(kernel.Drain(), 0);
  EXPECT_EQ(kernel.hcomm.Drain(other.handle()), 0);
  EXPECT_EQ(kernel.machine.engine.now(), kLatency + WireTime(40'000));
  EXPECT_TRUE(kernel.Holds(third, 0, 10'000, 0));
}

// The kernel's own tables allow each of these, so only the NIC can refuse them.
TEST(KernelChannel, TheNicChecksKeysAndRanges) {
  static constexpr auto kRemote = [](Kernel& k) -> auto& {
    return k.channel.entity().remoteBufferAddr->bufferInfo.rma;
  };
  for (const auto& [spoil, message] : std::vector<std::pair<void (*)(Kernel&), std::string>>{
           {[](Kernel& k) { k.regions.Deregister(k.local); }, "no local region"},
           {[](Kernel& k) { k.regions.Deregister(k.remote); }, "the peer has no region"},
           {[](Kernel& k) { kRemote(k).protectionInfo.memInfo.roce.rkey = 123457; },
            "the peer has no region"},
           {[](Kernel& k) { kRemote(k).protectionInfo.memInfo.roce.rkey = k.remote.lkey; },
            "the peer has no region"},
           {[](Kernel& k) { kRemote(k).protectionInfo.memInfo.roce.rkey = k.local.rkey; },
            "the peer has no region"},
           {[](Kernel& k) {
              kRemote(k).protectionInfo.memInfo.roce.rkey =
                  k.regions.Register(1, {k.remote.buffer.GetAddr(), 199}).rkey;
            },
            "the peer has no region"},
       }) {
    Kernel kernel;
    EXPECT_EQ(kernel.Write(0, 100), 0);
    spoil(kernel);
    EXPECT_EQ(kernel.Write(100, 100), 0);
    EXPECT_EQ(kernel.Write(0, 150), 0);
    EXPECT_EQ(kernel.Drain(), -1);
    EXPECT_THAT(kernel.hcomm.GetLastError(), HasSubstr(message));
    kernel.machine.engine.Run();
    EXPECT_TRUE(kernel.Holds(kernel.remote, 0, 100, 0));
    EXPECT_TRUE(kernel.Holds(kernel.remote, 100, 100, 1));
  }
}

TEST(KernelChannel, TheNicRefusesAHeadWithNoEntryBehindIt) {
  Kernel kernel;
  const AscendC::RoceSqContext& send = kernel.channel.entity().sqContextAddr->contextInfo.roceSq;
  hccl::RoceNic& nic = *kernel.channel.entity().nic;
  EXPECT_THROW(nic.RingDoorbell(hccl::Doorbell{send.qpn, 0, 11}.Encode()), hccl::InvalidParamsException);
  EXPECT_THROW(nic.RingDoorbell(hccl::Doorbell{send.qpn + 1, 0, 1}.Encode()), hccl::InvalidParamsException);
  nic.RingDoorbell(hccl::Doorbell{send.qpn, 0, 1}.Encode());
  EXPECT_EQ(kernel.Write(0, 1), 0);
  EXPECT_EQ(kernel.Drain(), -1);
  EXPECT_THAT(kernel.hcomm.GetLastError(), HasSubstr("no valid request"));
}

TEST(KernelChannel, DrainFailsWhenThePeerCannotBeReached) {
  Kernel kernel(TestCluster(2, 1, {}, {"rank1-switch"}));
  EXPECT_EQ(kernel.Write(0, 100), 0);
  EXPECT_EQ(kernel.Drain(), -1);
  EXPECT_THAT(kernel.hcomm.GetLastError(), HasSubstr("unreachable"));
  EXPECT_TRUE(kernel.Holds(kernel.remote, 0, 100, 1));
}

TEST(KernelChannel, RefusesBadRanksAndDepths) {
  Kernel kernel;
  EXPECT_THROW(KernelChannel(kernel.machine, kernel.regions, 0, 0), hccl::InvalidParamsException);
  EXPECT_THROW(KernelChannel(kernel.machine, kernel.regions, 0, 3), hccl::InvalidParamsException);
  EXPECT_THROW(KernelChannel(kernel.machine, kernel.regions, 0, 1, {0, 8}), hccl::InvalidParamsException);
  EXPECT_THROW(kernel.channel.Add(kernel.Region(2)), hccl::InvalidParamsException);
}

}  // namespace
}  // namespace hcclsim
