#include "tools/report/hccl_test_table.h"

#include <fmt/core.h>

#include <ostream>

namespace hcclsim {

void WriteHcclTestHeader(std::ostream& out, const PerfOptions& options) {
  out << fmt::format("the minbytes is {}, maxbytes is {}, iters is {}, warmup_iters is {}\n",
                     options.sizes.min, options.sizes.max, options.iterations, options.warmup_iterations)
      << "data_size(Bytes): | aveg_time(us): | alg_bandwidth(GB/s): | check_result:\n";
}

void WriteHcclTestRow(std::ostream& out, hccl::Bytes size, const OpResult& op) {
  out << fmt::format("{:<17} | {:<14.2f} | {:<20.5f} | {}\n", size, op.time->InMicroseconds(),
                     op.algorithm_bandwidth.bytes_per_second / 1e9, op.check);
}

}  // namespace hcclsim
