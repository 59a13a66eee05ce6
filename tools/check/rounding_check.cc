#include "tools/check/rounding_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "models/memory/arithmetic.h"
#include "sim/random.h"
#include "tools/check/meaning.h"

namespace hcclsim {
namespace {

using hccl::Bytes;
using hccl::ReduceOp;

// The inputs repeat after so many elements. A prime, so that no slice size falls in step with it.
constexpr uint64_t kPeriod = 1021;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool Rounds(const CallEvent& event) {
  return PromisesResult(event) && Reduces(event.call->op) && !IsInteger(event.call->data_type);
}

}  // namespace

// Rounded to the call's type. Factors stay near 1, so that a product of thousands stays in range.
double RoundingCheck::InputOf(const CallEvent& event, const StepState& step, hccl::RankId index,
                              uint64_t element) const {
  const auto noise = static_cast<int64_t>(sim::HashPair(sim::HashPair(seed_, index), element));
  double value = static_cast<double>(noise) * 0x1p-63;
  if (event.call->reduce_op == ReduceOp::PROD) value = 1 + (value / std::sqrt(4.0 * event.communicator_size));
  if (!step.values.empty()) value = step.values[index % step.values.size()];
  std::array<std::byte, sizeof(double)> stored{};
  StoreReal(event.call->data_type, value, stored.data());
  return LoadReal(event.call->data_type, stored.data());
}

RoundingCheck::Exact RoundingCheck::ExactOf(const CallEvent& event, const StepState& step,
                                            uint64_t element) const {
  const ReduceOp op = event.call->reduce_op;
  const FloatRange range = FloatRangeOf(event.call->data_type);
  double high = InputOf(event, step, 0, element);
  double low = 0;
  double peak =
      op == ReduceOp::PROD ? std::max(1.0, std::abs(high)) : std::abs(high);  // Of a partial result.
  double growth = 0;  // (1 + roundoff)^(ranks - 1) - 1
  for (hccl::RankId index = 1; index < event.communicator_size; ++index) {
    const double input = InputOf(event, step, index, element);
    growth += range.roundoff * (1 + growth);
    if (op == ReduceOp::SUM) {
      const double sum = high + input;
      const double taken = sum - high;
      low += (high - (sum - taken)) + (input - taken);
      high = sum;
      peak += std::abs(input);
    } else if (op == ReduceOp::PROD) {
      low = (low * input) + std::fma(high, input, -(high * input));
      high *= input;
      peak *= std::max(1.0, std::abs(input));
    } else {
      high = op == ReduceOp::MAX ? std::max(high, input) : std::min(high, input);
    }
  }
  if (!std::isfinite(high)) return {high, 0, kInfinity};
  if (op != ReduceOp::SUM && op != ReduceOp::PROD) return {high, 0, 0};
  if (!(peak * (1 + growth) <= range.largest)) return {high, low, kInfinity};
  const double underflow = range.smallest * peak * (1 + growth) * (event.communicator_size - 1);
  return {high, low, op == ReduceOp::SUM ? growth * peak : (growth * std::abs(high)) + underflow};
}

void RoundingCheck::OnCallStart(const CallEvent& event) {
  if (!Rounds(event)) return;
  StepState& step = steps_[event.label];
  const Bytes element = SizeOf(event.call->data_type);
  const uint64_t period = std::min(kPeriod, event.input_size / element);
  while (step.exact.size() < period) step.exact.push_back(ExactOf(event, step, step.exact.size()));

  std::vector<std::byte> tile(period * element);
  for (uint64_t i = 0; i < period; ++i)
    StoreReal(event.call->data_type, InputOf(event, step, event.index, i), &tile[i * element]);
  for (Bytes done = 0; done < event.input_size; done += tile.size()) {
    memory_.Write(event.rank, event.input + done,
                  std::span(tile).first(std::min<Bytes>(tile.size(), event.input_size - done)));
  }
}

void RoundingCheck::OnTask(const TaskEvent& event) {
  const auto step = steps_.find(event.label);
  if (step != steps_.end() && !step->second.exact.empty()) memory_.OnTask(event);
}

void RoundingCheck::OnCallEnd(const CallEvent& event) {
  if (Rounds(event)) {
    for (const OutputRange& range : MeaningOf(*event.call, event.index, event.communicator_size))
      Measure(event, steps_[event.label], range.source_offset / SizeOf(event.call->data_type), range.size);
  }
  memory_.OnCallEnd(event);
}

void RoundingCheck::Measure(const CallEvent& event, StepState& step, uint64_t first_element, Bytes size) {
  const hccl::DataType type = event.call->data_type;
  const Bytes element = SizeOf(type);
  RoundingReport& rounding = step.rounding ? *step.rounding : step.rounding.emplace();
  if (!step.values.empty()) rounding.exact = step.exact[0].high + step.exact[0].low;
  std::array<std::byte, 4 * hccl::kKiB> chunk;
  for (Bytes at = 0; at < size; at += element) {
    if (at % chunk.size() == 0) memory_.Read(event.rank, event.output + at, chunk);
    const double result = LoadReal(type, &chunk[at % chunk.size()]);
    const auto [high, low, bound] = step.exact[(first_element + (at / element)) % kPeriod];
    const bool is_finite = std::isfinite(result) && std::isfinite(high);
    const double error = is_finite ? std::abs((result - high) - low) : kInfinity;
    rounding.max_error = std::max(rounding.max_error, error);
    rounding.error_bound = std::max(rounding.error_bound, bound);
    rounding.result_min = std::min(rounding.result_min, result);
    rounding.result_max = std::max(rounding.result_max, result);
    const auto bits = std::bit_cast<uint64_t>(std::isnan(result) ? kInfinity : result);
    rounding.digest += sim::HashPair(bits, (at * hccl::kMaxRanks) + event.index);
    if (error <= bound || !findings_.Wants(FailureKind::kWrongResult, event.label)) continue;
    findings_.Add(
        FailureKind::kWrongResult, event.label,
        fmt::format("{} of {}: element {} of rank {}'s output holds {}, and no rounding takes {} "
                    "further than {:.3g}",
                    Name(event.call->op), Name(type), at / element, event.rank, result, high, bound),
        {event.rank});
  }
}

}  // namespace hcclsim
