#pragma once

#include <cstdint>
#include <vector>

#include "models/observer.h"
#include "tools/report/html/json_text.h"

namespace hcclsim {

// What each rank was doing, in memory that does not grow with the job. A small job keeps every task. A larger
// one keeps how many were in progress, for each row of ranks and bin of time.
class Timeline final : public Observer {
 public:
  static constexpr uint32_t kMaxRows = 128;
  static constexpr size_t kMaxSlices = 20'000;
  static constexpr size_t kMaxBins = 2048;

  explicit Timeline(hccl::RankId ranks);

  void OnCallEnd(const CallEvent& event) override;
  void OnTask(const TaskEvent& event) override;

  JsonText ToJson() const;

 private:
  // In the order in which the page paints them.
  enum Activity : uint8_t { kInCall, kCompute, kLocal, kSdma, kNic, kActivities };

  struct Slice {
    hccl::RankId rank = 0;
    Activity activity = kInCall;
    Duration start;
    Duration end;
    Label step = 0;
    hccl::RankId source = 0;
    hccl::RankId target = 0;
    hccl::Bytes bytes = 0;
  };

  // Only a slice's two ends touch a cell, so a long one costs no more than a short one.
  struct Cell {
    int64_t change = 0;   // Slices that started in the bin, less those that ended.
    double lateness = 0;  // The same sum over their picoseconds since the bin's start.
  };

  void Add(const Slice& slice);
  void Bin(const Slice& slice);
  void DoubleBinWidth();
  size_t BinOf(Duration time) const { return static_cast<size_t>(time.ps) >> width_log2_; }
  int64_t width() const { return int64_t{1} << width_log2_; }
  JsonText LaneToJson(size_t lane) const;

  hccl::RankId ranks_;
  hccl::RankId ranks_per_row_;
  size_t lanes_;  // One for each row and activity.
  Duration end_;
  std::vector<Slice> slices_;
  // Empty while `slices_` holds everything. A bin has a cell for each lane once a slice starts or ends in it.
  std::vector<std::vector<Cell>> bins_;
  unsigned width_log2_ = 0;
};

}  // namespace hcclsim
