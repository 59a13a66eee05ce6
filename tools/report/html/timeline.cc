#include "tools/report/html/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "models/topology/fabric_sizing.h"

namespace hcclsim {

Timeline::Timeline(hccl::RankId ranks)
    : ranks_(ranks),
      ranks_per_row_(static_cast<hccl::RankId>(DivideUp(ranks, kMaxRows))),
      lanes_(DivideUp(ranks, ranks_per_row_) * kActivities) {}

void Timeline::OnCallEnd(const CallEvent& event) {
  Add({event.rank, event.call == nullptr ? kCompute : kInCall, event.start, event.end, event.label});
}

void Timeline::OnTask(const TaskEvent& event) {
  if (!MovesData(event.task.kind) || !event.TookEffect()) return;
  const Activity on_device = event.peer == event.rank ? kLocal : kSdma;
  Add({event.rank, event.on_nic ? kNic : on_device, event.start, event.end, event.label, event.SourceRank(),
       event.TargetRank(), event.task.size});
}

void Timeline::Add(const Slice& slice) {
  if (slice.end == slice.start) return;
  end_ = std::max(end_, slice.end);
  if (bins_.empty()) {
    if (ranks_per_row_ == 1 && slices_.size() < kMaxSlices) return slices_.push_back(slice);
    while (BinOf(end_) >= kMaxBins) ++width_log2_;
    bins_.resize(kMaxBins);
    for (const Slice& kept : std::exchange(slices_, {})) Bin(kept);
  }
  Bin(slice);
}

void Timeline::Bin(const Slice& slice) {
  while (BinOf(slice.end) >= kMaxBins) DoubleBinWidth();
  const size_t lane = (size_t{slice.rank / ranks_per_row_} * kActivities) + slice.activity;
  for (const auto& [time, sign] : {std::pair(slice.start, 1), std::pair(slice.end, -1)}) {
    std::vector<Cell>& cells = bins_[BinOf(time)];
    if (cells.empty()) cells.resize(lanes_);
    Cell& cell = cells[lane];
    cell.change += sign;
    cell.lateness += static_cast<double>(sign * (time.ps & (width() - 1)));
  }
}

void Timeline::DoubleBinWidth() {
  for (size_t bin = 0; bin < kMaxBins / 2; ++bin) {
    std::vector<Cell> merged = std::exchange(bins_[2 * bin], {});
    const std::vector<Cell> second = std::exchange(bins_[(2 * bin) + 1], {});
    merged.resize(std::max(merged.size(), second.size()));
    for (size_t lane = 0; lane < second.size(); ++lane) {
      const auto& [change, lateness] = second[lane];
      merged[lane].change += change;
      merged[lane].lateness += lateness + (static_cast<double>(change) * static_cast<double>(width()));
    }
    bins_[bin] = std::move(merged);
  }
  ++width_log2_;
}

// One letter a bin, for the mean number in progress on a rank: "a" is none, and "z" one or more.
JsonText Timeline::LaneToJson(size_t lane) const {
  const size_t first_rank = lane / kActivities * ranks_per_row_;
  const auto ranks = static_cast<double>(std::min<size_t>(ranks_per_row_, ranks_ - first_rank));
  std::string letters;
  int64_t in_progress = 0;
  for (size_t bin = 0; bin <= BinOf(end_); ++bin) {
    const Cell cell = bins_[bin].empty() ? Cell{} : bins_[bin][lane];
    in_progress += cell.change;
    const double mean =
        (static_cast<double>(in_progress) - (cell.lateness / static_cast<double>(width()))) / ranks;
    // The least activity must still show, but not what is left of rounding.
    const double level = mean < 1e-9 ? 0 : std::clamp(std::round(mean * ('z' - 'a')), 1.0, double{'z' - 'a'});
    letters += static_cast<char>('a' + static_cast<int>(level));
  }
  return '"' + letters.substr(0, letters.find_last_not_of('a') + 1) + '"';
}

JsonText Timeline::ToJson() const {
  std::vector<size_t> lanes(bins_.empty() ? 0 : lanes_);
  std::iota(lanes.begin(), lanes.end(), 0);
  const auto slice_to_json = [](const Slice& slice) {
    return fmt::format("[{},{},{},{},{},{},{},{}]", slice.rank, static_cast<int>(slice.activity),
                       JsonTime(slice.start), JsonTime(slice.end), slice.step, slice.source, slice.target,
                       slice.bytes);
  };
  return JsonObject({{"ranks", std::to_string(ranks_)},
                     {"ranksPerRow", std::to_string(ranks_per_row_)},
                     {"end", JsonTime(end_)},
                     {"slices", JsonArray(slices_, slice_to_json)},
                     {"binWidth", JsonTime(Duration{width()})},
                     {"lanes", JsonArray(lanes, [this](size_t lane) { return LaneToJson(lane); })}});
}

}  // namespace hcclsim
