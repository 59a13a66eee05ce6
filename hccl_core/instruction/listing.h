#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hccl_core/types/ids.h"

namespace hccl {

// Where the tasks of one rank's call come from, in the words of the algorithm's author.
class Listing {
 public:
  // Names the queue's tasks from `first_task` on, which never falls.
  void Add(QueueId queue, size_t first_task, std::string text) {
    if (queue >= queues_.size()) queues_.resize(size_t{queue} + 1);
    queues_[queue].push_back({first_task, std::move(text)});
  }

  // `task` counts the queue's tasks in this call, from 0. Empty if nothing names it.
  std::string_view Find(QueueId queue, size_t task) const {
    if (queue >= queues_.size()) return {};
    const auto after = std::ranges::upper_bound(queues_[queue], task, {}, &Line::first_task);
    return after == queues_[queue].begin() ? std::string_view() : std::prev(after)->text;
  }

 private:
  struct Line {
    size_t first_task;
    std::string text;
  };

  std::vector<std::vector<Line>> queues_;
};

}  // namespace hccl
