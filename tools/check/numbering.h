#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/types/id_map.h"
#include "models/observer.h"

namespace hcclsim {

// Numbers collectives and messages from 0, so that all ranks that take part in one come to the same number.
// Each rank asks once for each, in program order.
class Numbering {
 public:
  uint32_t NextCollective(const CallEvent& event) {
    if (event.communicator >= collectives_.size()) collectives_.resize(event.communicator + 1);
    return Next(collectives_[event.communicator], event.index);
  }
  uint32_t NextSend(const CallEvent& event, hccl::RankId to) {
    return Next(Between(event, event.index, to), 0);
  }
  uint32_t NextReceive(const CallEvent& event, hccl::RankId from) {
    return Next(Between(event, from, event.index), 1);
  }

 private:
  struct Series {
    std::vector<uint32_t> numbers;
    std::vector<uint32_t> asked;  // By party.
  };

  Series& Between(const CallEvent& event, hccl::RankId from, hccl::RankId to) {
    return messages_[(((uint64_t{event.communicator} * hccl::kMaxRanks) + from) * hccl::kMaxRanks) + to];
  }
  uint32_t Next(Series& series, size_t party) {
    if (party >= series.asked.size()) series.asked.resize(party + 1);
    if (series.asked[party] == series.numbers.size()) series.numbers.push_back(count_++);
    return series.numbers[series.asked[party]++];
  }

  std::vector<Series> collectives_;
  hccl::IdMap<uint64_t, Series> messages_;
  uint32_t count_ = 0;
};

}  // namespace hcclsim
