#include "fake_platform.h"

#include <gtest/gtest.h>

#include <cstring>
#include <stdexcept>

namespace hccl {
namespace {

template <typename Element>
void Accumulate(std::span<uint8_t> target, std::span<const uint8_t> source) {
  for (size_t at = 0; at < target.size(); at += sizeof(Element)) {
    Element sum = 0;
    Element term = 0;
    std::memcpy(&sum, &target[at], sizeof sum);
    std::memcpy(&term, &source[at], sizeof term);
    sum += term;
    std::memcpy(&target[at], &sum, sizeof sum);
  }
}

void Move(const Task& task, std::span<uint8_t> target, std::span<const uint8_t> source) {
  if (!Reduces(task.kind)) {
    std::memmove(target.data(), source.data(), task.size);
  } else if (task.reduction == Reduction{DataType::INT64, ReduceOp::SUM}) {
    Accumulate<int64_t>(target, source);
  } else {
    EXPECT_EQ(task.reduction, (Reduction{DataType::INT32, ReduceOp::SUM}));
    Accumulate<int32_t>(target, source);
  }
}

}  // namespace

Address FakeDevice::Allocate(Bytes size) {
  const Address address = platform_.next_address_;
  platform_.next_address_ += size + 0x1000;
  memory_[address].resize(size);
  return address;
}

NotifyId FakeDevice::CreateNotifies(uint32_t count) {
  const size_t first = platform_.notifies_.size();
  platform_.notifies_.resize(first + count);
  platform_.notify_homes_.resize(first + count, this);
  return static_cast<NotifyId>(first);
}

ConnectionId FakeDevice::Connect(Dispatcher& peer, BasePortType /*port*/, uint32_t count) {
  const size_t first = platform_.connections_.size();
  platform_.connections_.resize(first + count, {this, &dynamic_cast<FakeDevice&>(peer)});
  return static_cast<ConnectionId>(first);
}

std::span<uint8_t> FakeDevice::Memory(Address address, Bytes size) {
  for (auto& [start, bytes] : memory_) {
    if (address >= start && address + size <= start + bytes.size()) return {&bytes[address - start], size};
  }
  throw std::out_of_range("not this device's memory");
}

void FakeDevice::Write(Address address, const std::vector<int32_t>& values) {
  std::memcpy(Memory(address, 4 * values.size()).data(), values.data(), 4 * values.size());
}

std::vector<int32_t> FakeDevice::Read(Address address, size_t count) {
  std::vector<int32_t> values(count);
  std::memcpy(values.data(), Memory(address, 4 * count).data(), 4 * count);
  return values;
}

FakeDevice& FakePlatform::device(size_t index) {
  while (devices_.size() <= index) devices_.emplace_back(*this);
  return devices_[index];
}

bool FakePlatform::Run() {
  bool finished = false;
  for (bool moved = true; moved;) {
    moved = false;
    finished = true;
    for (FakeDevice& device : devices_) {
      for (QueueId id = 0; id < device.queues.size(); ++id) {
        moved |= Step(device, device.queues[id]);
        finished &= device.queues[id].empty();
      }
    }
    for (Connection& connection : connections_) {
      if (connection.posted.empty()) continue;
      moved |= Execute(*connection.local, connection.posted.front());
      connection.posted.pop_front();
    }
  }
  return finished;
}

bool FakePlatform::Step(FakeDevice& device, TaskQueue& queue) {
  if (queue.empty()) return false;
  if (IsRdma(queue.front().kind)) {
    connections_.at(queue.front().connection).posted.push_back(queue.front());
  } else if (!Execute(device, queue.front())) {
    return false;
  }
  queue.Pop();
  return true;
}

bool FakePlatform::Execute(FakeDevice& device, const Task& task) {
  FakeDevice* far = &device;
  if (UsesConnection(task.kind)) {
    EXPECT_EQ(connections_.at(task.connection).local, &device);
    far = connections_.at(task.connection).remote;
  }
  if (MovesData(task.kind)) {
    const bool reads = ReadsPeer(task.kind);
    Move(task, (reads ? device : *far).Memory(task.target, task.size),
         (reads ? *far : device).Memory(task.source, task.size));
  }
  if (!IsRecord(task.kind) && !IsWait(task.kind)) return true;
  EXPECT_EQ(notify_homes_.at(task.notify()), far);
  uint32_t& word = notifies_.at(task.notify());
  if (IsRecord(task.kind)) {
    word = task.bits() | (task.kind == TaskKind::kStore ? 0 : word);
    return true;
  }
  if ((task.kind == TaskKind::kWait ? word & task.bits() : word) != task.bits()) return false;
  word &= ~task.bits();
  return true;
}

}  // namespace hccl
