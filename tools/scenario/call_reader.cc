#include "tools/scenario/call_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/collective/plan.h"
#include "hccl_core/collective/programmed_call.h"
#include "hccl_core/types/alignment.h"
#include "tools/scenario/algorithm_reader.h"
#include "tools/scenario/matrix_csv.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

using hccl::Bytes;
using hccl::DataType;
using hccl::Op;
using hccl::RankId;

bool TakesMatrix(Op op) { return op == Op::kAllToAllV || op == Op::kAllToAllVC; }
bool TakesBlockList(Op op) { return op == Op::kReduceScatterV || op == Op::kAllGatherV; }
bool SplitsAmongRanks(Op op) { return hccl::HasBlocks(op) || hccl::IsAllToAll(op); }

class CallReader {
 public:
  CallReader(const Field& field, Op op, const GroupIndex& group, Step& step, Scenario& scenario)
      : field_(field), group_(group), step_(step), call_{.op = op} {
    if (const Field type = field["dtype"]) call_.data_type = ReadDataType(type);
    if (const Field reduce = field["reduce"])
      call_.reduce_op = reduce.Choice<hccl::ReduceOp>(hccl::kReduceOpNames);
    if (const Field root = field["root"]) call_.root = group.Read(root);
    ReadAlgorithm(field, call_, scenario);
    program_ = hccl::ProgramOf(call_);
    element_ = hccl::SizeOf(call_.data_type);
    if (int{!!field["bytes"]} + int{!!field["count"]} + int{!!field["matrix"]} > 1) {
      field.Fail("has more than one of bytes, count and matrix; expected one");
    }
  }

  void Read(std::vector<std::string>& warnings) {
    if (call_.op == Op::kBatchSendRecv) {
      ReadBatch();
    } else if (hccl::IsPointToPoint(call_.op)) {
      ReadSendOrRecv();
    } else {
      ReadCollective();
    }
    CheckBuffer(step_.bytes);
    if (!rounding_.empty()) warnings.push_back(std::move(rounding_));
    if (program_ == nullptr) return;
    if (const std::string warning = hccl::SizeWarning(*program_, step_.bytes); !warning.empty())
      warnings.push_back(field_["algorithm"].Place() + ": " + warning);
  }

 private:
  void CheckBuffer(Bytes bytes) const {
    if (bytes > hccl::kMaxBufferBytes) field_.Fail("one rank's buffer is larger than the limit of 64 TiB");
  }

  // The elements in each of `blocks` equal parts of `bytes`, rounded up as hccl_test does.
  uint64_t ToCount(Bytes bytes, const Field& field, RankId blocks = 1) {
    const Bytes unit = element_ * blocks;
    const uint64_t multiple = program_ != nullptr ? program_->count_multiple : 1;
    const uint64_t count = hccl::DivideUp(bytes, unit * multiple) * multiple;
    if (count * unit != bytes && rounding_.empty()) {
      rounding_ = fmt::format("{}: {} bytes run as {}, to make whole {} elements{}", field.Place(), bytes,
                              count * unit, hccl::Name(call_.data_type),
                              blocks > 1 ? fmt::format(" for each of {} ranks", blocks) : "");
      if (multiple > 1)
        rounding_ += fmt::format(", in the multiples of {} that the algorithm needs", multiple);
    }
    return count;
  }

  Field SizeField() const {
    if (field_["count"]) return field_["count"];
    if (!field_["bytes"]) {
      field_["bytes"].Fail(fmt::format("missing; expected a size such as 256MiB, or {}count (elements)",
                                       TakesMatrix(call_.op) ? "matrix, or " : ""));
    }
    return field_["bytes"];
  }

  uint64_t ReadCount(const Field& size, RankId blocks = 1) {
    if (field_["count"]) return size.Integer(0, hccl::kMaxBufferBytes / element_ / blocks);
    return ToCount(size.Size(), size, blocks);
  }

  std::vector<Field> OnePerRank(const Field& list, std::string_view what) const {
    std::vector<Field> items = list.Items();
    if (items.size() != group_.size()) {
      list.Fail(fmt::format("has {} {}; expected {}, one for each rank of the group", items.size(), what,
                            group_.size()));
    }
    return items;
  }

  void ReadMatrix(const Field& matrix) {
    const RankId side = group_.size();
    if (matrix.IsScalar()) {
      const std::string path = matrix.Path();
      call_.counts =
          matrix.Read([&](auto&) { return ParseMatrixCsv(ReadTextFile(path, kMaxMatrixBytes), path, side); });
    } else {
      for (const Field& row : OnePerRank(matrix, "rows")) {
        for (const Field& cell : OnePerRank(row, "sizes")) call_.counts.push_back(cell.Size());
      }
    }
    for (uint64_t& size : call_.counts) size = ToCount(size, matrix);
    for (RankId rank = 0; rank < side; ++rank) NoteBuffers(call_, rank);
  }

  void ReadValues(const Field& values) {
    if (IsInteger(call_.data_type)) values.Fail("integers do not round; expected a floating-point dtype");
    for (const Field& value : values.IsList() ? OnePerRank(values, "values") : values.OneOrMore())
      step_.values.push_back(value.Number());
  }

  void ReadCollective() {
    if (const Field values = field_["values"]) ReadValues(values);
    if (const Field matrix = field_["matrix"]) {
      ReadMatrix(matrix);
    } else if (call_.op != Op::kBarrier) {
      const Field size = SizeField();
      if (!TakesBlockList(call_.op)) {
        call_.count = ReadCount(size, SplitsAmongRanks(call_.op) ? group_.size() : 1);
      } else if (size.IsList()) {
        for (const Field& block : OnePerRank(size, "sizes")) call_.counts.push_back(ReadCount(block));
      } else {
        call_.counts.assign(group_.size(), ReadCount(size, group_.size()));
      }
      NoteBuffers(call_, 0);
    }
    step_.calls = {std::make_shared<const hccl::Call>(std::move(call_))};
  }

  void ReadSendOrRecv() {
    if (step_.callers.empty()) field_["ranks"].Fail("missing; expected the rank that makes this call");
    const RankId peer = group_.Read(field_["peer"]);
    if (std::ranges::find(step_.callers, peer) != step_.callers.end()) {
      field_["peer"].Fail("is the caller itself; expected another rank");
    }
    call_.messages = {{.is_send = call_.op == Op::kSend, .peer = peer, .count = ReadCount(SizeField())}};
    NoteBuffers(call_, 0);
    step_.calls = {std::make_shared<const hccl::Call>(std::move(call_))};
  }

  void ReadBatch() {
    const Field pairs = field_["pairs"];
    if (pairs.Items().empty()) pairs.Fail("expected a list of [from, to] or [from, to, bytes]");
    std::optional<uint64_t> shared_count;
    if (field_["bytes"] || field_["count"]) shared_count = ReadCount(SizeField());
    std::map<RankId, std::vector<hccl::Message>> messages;
    std::map<std::pair<RankId, bool>, Bytes> buffers;
    for (const Field& pair : pairs.Items()) {
      const std::vector<Field> parts = pair.OneOrMore();
      if (parts.size() != 2 && parts.size() != 3) pair.Fail("expected [from, to] or [from, to, bytes]");
      if (parts.size() == 2 && !shared_count)
        pair.Fail("has no size; expected [from, to, bytes], or bytes in the step");
      const RankId from = group_.Read(parts[0]);
      const RankId to = group_.Read(parts[1]);
      const uint64_t count = parts.size() == 3 ? ToCount(parts[2].Size(), parts[2]) : *shared_count;
      messages[from].push_back({.is_send = true, .peer = to, .count = count});
      messages[to].push_back({.is_send = false, .peer = from, .count = count});
      // Checked as it grows, so that the sum cannot wrap around.
      CheckBuffer(buffers[{from, true}] += count * element_);
      CheckBuffer(buffers[{to, false}] += count * element_);
    }
    if (step_.callers.empty()) {
      for (const auto& entry : messages) step_.callers.push_back(entry.first);
    }
    std::erase_if(step_.callers, [&](RankId caller) { return !messages.contains(caller); });
    if (step_.callers.empty()) field_["ranks"].Fail("none of these ranks is in a pair");
    for (const RankId caller : step_.callers) {
      call_.messages = std::move(messages[caller]);
      NoteBuffers(call_, caller);
      step_.calls.push_back(std::make_shared<const hccl::Call>(call_));
    }
  }

  void NoteBuffers(const hccl::Call& call, RankId rank) {
    const hccl::BufferSizes sizes = hccl::BuffersOf(call, rank, group_.size());
    step_.bytes = std::max({step_.bytes, sizes.input, sizes.output});
  }

  const Field& field_;
  const GroupIndex& group_;
  Step& step_;
  hccl::Call call_;
  const hccl::Program* program_ = nullptr;
  Bytes element_ = 0;
  std::string rounding_;  // The first size that was rounded.
};

}  // namespace

DataType ReadDataType(const Field& field) {
  // As hccl_test, NCCL and PyTorch name them.
  constexpr auto kAliases =
      std::to_array<std::pair<std::string_view, DataType>>({{"bfp16", DataType::BFP16},
                                                            {"bfloat16", DataType::BFP16},
                                                            {"half", DataType::FP16},
                                                            {"float16", DataType::FP16},
                                                            {"float", DataType::FP32},
                                                            {"float32", DataType::FP32},
                                                            {"double", DataType::FP64},
                                                            {"float64", DataType::FP64}});
  for (const auto& [alias, type] : kAliases) {
    if (Fold(field.Text()) == alias) return type;
  }
  std::array<std::string_view, hccl::kDataTypes.size()> names;
  std::ranges::transform(hccl::kDataTypes, names.begin(), &hccl::DataTypeInfo::name);
  return field.Choice<DataType>(names);
}

std::vector<std::string_view> CallKeys(Op op) {
  const bool has_data = op != Op::kBarrier;
  const bool is_collective = !hccl::IsPointToPoint(op);
  const auto table = std::to_array<std::pair<std::string_view, bool>>({
      {"bytes", has_data},
      {"count", has_data},
      {"dtype", has_data},
      {"reduce", hccl::Reduces(op)},
      {"values", hccl::Reduces(op)},
      {"root", hccl::HasRoot(op)},
      {"algorithm", is_collective},
      {"in_place", is_collective && has_data},
      {"matrix", TakesMatrix(op)},
      {"peer", op == Op::kSend || op == Op::kRecv},
      {"pairs", op == Op::kBatchSendRecv},
  });
  std::vector<std::string_view> keys;
  for (const auto& [key, taken] : table) {
    if (taken) keys.push_back(key);
  }
  return keys;
}

void ReadCalls(const Field& field, Op op, const GroupIndex& group, Step& step, Scenario& scenario) {
  CallReader(field, op, group, step, scenario).Read(scenario.warnings);
}

}  // namespace hcclsim
