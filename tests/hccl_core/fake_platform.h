#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "hccl_core/platform/dispatcher.h"
#include "hccl_core/platform/task_queue.h"

namespace hccl {

class FakePlatform;

// A device with real bytes and no clock. No two devices share an address.
class FakeDevice final : public Dispatcher {
 public:
  explicit FakeDevice(FakePlatform& platform) : platform_(platform) {}

  Address Allocate(Bytes size) override;
  void Free(Address address) override { memory_.erase(address); }
  NotifyId CreateNotifies(uint32_t count) override;
  ConnectionId Connect(Dispatcher& peer, BasePortType port, uint32_t count) override;

  // Throws std::out_of_range outside this device's allocations.
  std::span<uint8_t> Memory(Address address, Bytes size);
  void Write(Address address, const std::vector<int32_t>& values);
  std::vector<int32_t> Read(Address address, size_t count);

  TaskQueues queues;

 private:
  FakePlatform& platform_;
  std::map<Address, std::vector<uint8_t>> memory_;
};

class FakePlatform {
 public:
  FakeDevice& device(size_t index);
  size_t notify_count() const { return notifies_.size(); }

  // Runs one task of each queue in turn, and then one of each queue pair, until none can go on. Returns
  // whether all have finished. It reduces by summing int32 or int64.
  bool Run();

 private:
  friend class FakeDevice;

  struct Connection {
    FakeDevice* local;
    FakeDevice* remote;
    std::deque<Task> posted;
  };

  bool Step(FakeDevice& device, TaskQueue& queue);
  bool Execute(FakeDevice& device, const Task& task);

  std::deque<FakeDevice> devices_;
  std::vector<uint32_t> notifies_;
  std::vector<FakeDevice*> notify_homes_;
  std::vector<Connection> connections_;
  Address next_address_ = 0x1000;
};

}  // namespace hccl
