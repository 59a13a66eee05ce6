#include "hccl_core/roce/hcomm.h"

#include <gmock/gmock.h>

#include <array>
#include <vector>

namespace AscendC {  // NOLINT(readability-identifier-naming)
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// No memory lies behind either range.
constexpr GM_ADDR kLocal = 0x1000;
constexpr GM_ADDR kRemote = 0x2000;

template <typename Value>
uint64_t AddressOf(Value* pointer) {
  return reinterpret_cast<uint64_t>(pointer);
}

RegedBufferEntity Registered(GM_ADDR address, uint64_t size, uint32_t key) {
  RegedBufferEntity buffer = {.type = RegedBufferType::REGED_BUFFER_RMA};
  buffer.bufferInfo.rma = {address, size, {{{.lkey = key, .rkey = key + 1}}}};
  return buffer;
}

// A channel, and a NIC that reads an entry only when it completes it, as late as hardware may.
class FakeChannel final : public hccl::RoceNic {
 public:
  explicit FakeChannel(uint32_t sq_depth = 10, uint32_t cq_depth = 10, uint32_t start = 0)
      : sq_bytes(size_t{48} * sq_depth),
        cq_bytes(size_t{32} * cq_depth),
        head(start),
        sq_tail(start),
        cq_tail(start),
        rings_(*hccl::QueueRings::Make({sq_bytes.data(), 48, sq_depth}, {cq_bytes.data(), 32, cq_depth})),
        next_(start),
        committed_(start) {
    sq.contextInfo.roceSq = {AddressOf(sq_bytes.data()), AddressOf(doorbell.data()), 48, sq_depth, 0xABCDEF,
                             AddressOf(&head),           AddressOf(&sq_tail),        0,  3};
    cq.contextInfo.roceCq = {AddressOf(cq_bytes.data()), AddressOf(cq_doorbell.data()), 32, cq_depth, 1,
                             AddressOf(&cq_tail)};
    EXPECT_EQ(hcomm.Init(scratch_.data(), 512), 0);
  }

  ChannelHandle handle() { return AddressOf(&entity); }

  void RingDoorbell(uint64_t word) override { committed_ = hccl::Doorbell::Decode(word).head; }

  bool AwaitCompletion() override {
    if (next_ == committed_) return false;
    done.push_back(hccl::DecodeWorkRequest(rings_.send().Slot(next_), rings_.send().Owner(next_)).value());
    Encode(hccl::Completion{.status = status}, rings_.completion().Owner(next_),
           rings_.completion().Slot(next_));
    next_ = rings_.Advance(next_, 1);
    return true;
  }

  std::vector<uint8_t> sq_bytes;
  std::vector<uint8_t> cq_bytes;
  std::array<uint8_t, 8> doorbell = {};
  std::array<uint8_t, 4> cq_doorbell = {};
  uint32_t head;
  uint32_t sq_tail;
  uint32_t cq_tail;
  SqContext sq;
  CqContext cq;
  std::array<RegedBufferEntity, 2> local = {Registered(kLocal, 100, 0x11),
                                            Registered(kLocal + 100, 1000, 0x21)};
  RegedBufferEntity remote = Registered(kRemote, 1000, 0x31);
  ChannelEntity entity = {1, 1, &sq, &cq, 2, local.data(), 1, &remote, this};
  Hcomm<COMM_PROTOCOL_ROCE> hcomm;
  hccl::CompletionStatus status = hccl::CompletionStatus::kSuccess;
  std::vector<hccl::WorkRequest> done;

 private:
  hccl::QueueRings rings_;
  uint32_t next_;
  uint32_t committed_;
  std::array<uint8_t, 512> scratch_ = {};
};

TEST(Hcomm, InitNeeds512Bytes) {
  FakeChannel channel;
  std::array<uint8_t, 513> memory = {};
  Hcomm<COMM_PROTOCOL_ROCE> hcomm;
  EXPECT_EQ(hcomm.Init(memory.data(), 511), -1);
  EXPECT_EQ(hcomm.Init(nullptr, 512), -1);
  EXPECT_EQ(hcomm.Init(LocalTensor(memory.data(), 512), 256), -1);
  EXPECT_EQ(hcomm.Init(LocalTensor(memory.data(), 511), 512), -1);
  EXPECT_EQ(hcomm.WriteNbi(channel.handle(), kRemote, kLocal, 8), -1);
  EXPECT_EQ(hcomm.Init(LocalTensor(memory.data() + 1, 512), 512), 0);
  EXPECT_EQ(hcomm.WriteNbi(channel.handle(), kRemote, kLocal, 8), 0);
}

TEST(Hcomm, WritesBigEndianEntriesAndDoorbells) {
  FakeChannel channel(2, 2, 0x01020302);  // Slot 0 of an odd lap.
  EXPECT_EQ(channel.hcomm.ReadNbi(channel.handle(), kLocal + 0x70, kRemote + 0x05, 0x0123), 0);
  EXPECT_THAT(std::vector(channel.sq_bytes.begin(), channel.sq_bytes.begin() + 32),
              testing::ElementsAreArray({0x88, 1, 0, 0,    0, 0, 0x01, 0x23,  // Owner and opcode; length.
                                         0,    0, 0, 0,    0, 0, 0x20, 0x05,  // Remote address.
                                         0,    0, 0, 0,    0, 0, 0x10, 0x70,  // Local address.
                                         0,    0, 0, 0x32, 0, 0, 0,    0x21}));
  EXPECT_EQ(channel.hcomm.WriteNbi(channel.handle(), kRemote, kLocal, 1), 0);
  EXPECT_EQ(channel.sq_bytes[48], 0x84);
  EXPECT_THAT(channel.doorbell, ElementsAre(0xAB, 0xCD, 0xEF, 3, 1, 2, 3, 4));
  EXPECT_EQ(channel.hcomm.Drain(channel.handle()), 0);
  EXPECT_THAT(channel.cq_doorbell, ElementsAre(0, 2, 3, 4));
  EXPECT_EQ(channel.sq_tail, 0x01020304);
  EXPECT_EQ(channel.hcomm.WriteNbi(channel.handle(), kRemote, kLocal, 1), 0);
  EXPECT_EQ(channel.sq_bytes[0], 0x04);
}

TEST(Hcomm, NothingReachesTheNicBeforeTheCommit) {
  FakeChannel channel;
  EXPECT_EQ(channel.hcomm.Drain(channel.handle()), 0);
  EXPECT_EQ(channel.hcomm.WriteNbi<false>(channel.handle(), kRemote, kLocal, 10), 0);
  EXPECT_EQ(channel.hcomm.ReadNbi<false>(channel.handle(), kLocal, kRemote, 20), 0);
  EXPECT_EQ(channel.hcomm.Drain(channel.handle()), -1);
  EXPECT_THAT(channel.hcomm.GetLastError(), HasSubstr("not committed"));
  EXPECT_TRUE(channel.done.empty());
  EXPECT_EQ(channel.hcomm.Commit(channel.handle()), 0);
  EXPECT_EQ(channel.hcomm.Drain(channel.handle()), 0);
  EXPECT_EQ(channel.done.size(), 2);
}

TEST(Hcomm, ARangeLiesInOneRegisteredBuffer) {
  FakeChannel channel;
  const auto write = [&](GM_ADDR dst, GM_ADDR src, uint64_t len) {
    return channel.hcomm.WriteNbi(channel.handle(), dst, src, len);
  };
  EXPECT_EQ(write(kRemote, kLocal + 90, 11), -1);
  EXPECT_EQ(write(kRemote, kLocal - 1, 2), -1);
  EXPECT_EQ(write(kRemote + 991, kLocal, 10), -1);
  EXPECT_EQ(write(kLocal, kRemote, 10), -1);
  EXPECT_EQ(write(UINT64_MAX, kLocal, 10), -1);
  EXPECT_EQ(write(kRemote, 0, 0), -1);
  EXPECT_EQ(write(kRemote, kLocal, (uint64_t{1} << 32U) + 1), -1);
  EXPECT_EQ(channel.hcomm.WriteWithNotifyNbi(channel.handle(), kRemote, kLocal, 10, kRemote + 16, 1), -1);
  EXPECT_EQ(channel.head, 0);
  EXPECT_THAT(channel.sq_bytes, testing::Each(0));
  EXPECT_EQ(write(kRemote + 990, kLocal + 90, 10), 0);
  EXPECT_EQ(channel.hcomm.Drain(channel.handle()), 0);
  EXPECT_EQ(channel.done.at(0).lkey, 0x11);
}

TEST(Hcomm, RefusesAnIncompleteChannel) {
  for (const auto spoil : std::initializer_list<void (*)(FakeChannel&)>{
           [](FakeChannel& c) { c.entity.sqNum = 0; },
           [](FakeChannel& c) { c.entity.cqNum = 0; },
           [](FakeChannel& c) { c.entity.cqContextAddr = nullptr; },
           [](FakeChannel& c) { c.entity.nic = nullptr; },
           [](FakeChannel& c) { c.entity.remoteBufferAddr = nullptr; },
           [](FakeChannel& c) { c.remote.type = RegedBufferType::REGED_BUFFER_INVALID; },
           [](FakeChannel& c) { c.sq.contextInfo.roceSq.depth = 0; },
           [](FakeChannel& c) { c.sq.contextInfo.roceSq.wqeSize = 32; },
           [](FakeChannel& c) { c.sq.contextInfo.roceSq.headAddr = 0; },
           [](FakeChannel& c) { c.sq.contextInfo.roceSq.dbMode = 1; },
       }) {
    FakeChannel channel;
    spoil(channel);
    EXPECT_EQ(channel.hcomm.WriteNbi(channel.handle(), kRemote, kLocal, 8), -1);
  }
  EXPECT_EQ(FakeChannel().hcomm.Drain(0), -1);
}

TEST(Hcomm, AnyDepthKeepsEveryRequestInOrderAcrossTheCounterWrap) {
  for (const auto& [sq_depth, cq_depth] :
       {std::pair(1U, 1U), {10, 10}, {16, 16}, {7, 10}, {200, 3}, {128, 256}}) {
    for (const uint32_t start : {0U, UINT32_MAX - 2000}) {
      FakeChannel channel(sq_depth, cq_depth, start);
      for (uint32_t i = 0; i < 3000; ++i)
        ASSERT_EQ(channel.hcomm.WriteNbi(channel.handle(), kRemote, kLocal + 100, i % 997), 0);
      ASSERT_EQ(channel.hcomm.Drain(channel.handle()), 0);
      ASSERT_EQ(channel.done.size(), 3000);
      for (uint32_t i = 0; i < 3000; ++i) ASSERT_EQ(channel.done[i].length, i % 997);
      EXPECT_LT(channel.head, 4000);
    }
  }
}

TEST(Hcomm, AFullQueueWaitsForCommittedRequestsAndRefusesToOverwriteOthers) {
  FakeChannel channel;
  for (int i = 0; i < 3; ++i) EXPECT_EQ(channel.hcomm.WriteNbi(channel.handle(), kRemote, kLocal, 1), 0);
  for (int i = 0; i < 7; ++i)
    EXPECT_EQ(channel.hcomm.WriteNbi<false>(channel.handle(), kRemote, kLocal, 2), 0);
  EXPECT_TRUE(channel.done.empty());
  for (int i = 0; i < 3; ++i)
    EXPECT_EQ(channel.hcomm.WriteNbi<false>(channel.handle(), kRemote, kLocal, 3), 0);
  EXPECT_EQ(channel.hcomm.WriteNbi<false>(channel.handle(), kRemote, kLocal, 4), -1);
  EXPECT_EQ(std::pair(channel.head, channel.cq_tail), std::pair(13U, 3U));
  EXPECT_EQ(channel.hcomm.Commit(channel.handle()), 0);
  EXPECT_EQ(channel.hcomm.Drain(channel.handle()), 0);
  EXPECT_EQ(channel.done.at(3).length, 2);
  EXPECT_EQ(channel.done.at(12).length, 3);
}

TEST(Hcomm, AnErrorCompletionStays) {
  FakeChannel channel;
  channel.status = hccl::CompletionStatus::kRemoteAccess;
  EXPECT_EQ(channel.hcomm.WriteNbi(channel.handle(), kRemote, kLocal, 1), 0);
  EXPECT_EQ(channel.hcomm.Drain(channel.handle()), -1);
  EXPECT_EQ(channel.cq_bytes[0], 0x1E);
  EXPECT_EQ(channel.hcomm.Drain(channel.handle()), -1);
  EXPECT_THAT(channel.hcomm.GetLastError(), HasSubstr("the peer has no region"));
  EXPECT_EQ(channel.cq_tail, 0);
}

}  // namespace
}  // namespace AscendC
