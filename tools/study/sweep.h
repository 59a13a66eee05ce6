#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "models/interconnect/network_kind.h"
#include "tools/study/grid.h"
#include "tools/study/journal.h"
#include "tools/study/sweep_result.h"

namespace hcclsim {

// A grid on its way to a result. Each point goes into the journal as it ends.
class Sweep {
 public:
  // Throws InputError.
  Sweep(GridSource source, NetworkKind network, Journal& journal);

  const GridSource& source() const { return source_; }
  NetworkKind network() const { return network_; }
  const Grid& grid() const { return grid_; }
  Journal& journal() const { return journal_; }

  // Fills in what the journal has, and returns the points that are left. A point that did not run is kept for
  // one `attempt` alone, so that another machine can report it and the next sweep still tries it again.
  std::vector<size_t> Resume(uint64_t attempt = 0);
  void Run(const std::vector<size_t>& points, unsigned workers, uint64_t attempt = 0);
  void Lose(size_t point, const std::string& cause) { trials_[point] = {.complaint = cause}; }
  // Throws InputError if every point was refused.
  SweepResult Finish() &&;

 private:
  uint64_t KeyOf(size_t point) const;

  GridSource source_;
  NetworkKind network_;
  Grid grid_;
  Journal& journal_;
  std::vector<Trial> trials_;
};

// Of at least one time.
TimeSpread SpreadOf(std::vector<Duration> times);

}  // namespace hcclsim
