#include "hccl_core/config/algo_variable.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "hccl_core/types/enum_set.h"
#include "hccl_core/types/text.h"

namespace hccl {
namespace {

template <typename Value>
struct Named {
  std::string_view name;
  Value value;
};

constexpr auto kLevels =
    std::to_array<Named<size_t>>({{"level0", 0}, {"level1", 1}, {"level2", 2}, {"level3", 3}});

constexpr auto kAlgorithms = std::to_array<Named<LevelChoice>>({
    {"NA", LevelChoice::kDefault},
    {"null", LevelChoice::kDefault},
    {"ring", LevelChoice::kRing},
    {"H-D_R", LevelChoice::kHd},
    {"NHR", LevelChoice::kNhr},
    {"NHR_V1", LevelChoice::kNhrV1},
    {"NB", LevelChoice::kNb},
    {"AHC", LevelChoice::kAhc},
    {"AHC_BROKE", LevelChoice::kAhcBroke},
    {"pipeline", LevelChoice::kPipeline},
    {"pairwise", LevelChoice::kPairwise},
    {"fullmesh", LevelChoice::kFullMesh},
});

constexpr auto kOps = std::to_array<Named<EnumSet<Op>>>({
    {"allreduce", {Op::kAllReduce}},
    {"allgather", {Op::kAllGather, Op::kAllGatherV}},
    {"reducescatter", {Op::kReduceScatter, Op::kReduceScatterV}},
    {"broadcast", {Op::kBroadcast}},
    {"reduce", {Op::kReduce}},
    {"scatter", {Op::kScatter}},
    {"alltoall", {Op::kAllToAll, Op::kAllToAllV, Op::kAllToAllVC}},
    {"send", {Op::kSend}},
    {"receive", {Op::kRecv}},
    {"sendrecv", {Op::kBatchSendRecv}},
    {"gather", {}},  // HCCL reads this key, but has no such call.
});

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

class AlgoParser {
 public:
  AlgoParser(const EnvironmentVariable& variable, DevType chip) : variable_(variable), chip_(chip) {}

  LevelChoices Levels(std::string_view text) const {
    LevelChoices choices = {};
    std::vector<std::string_view> seen;
    for (const std::string_view item : Split(text, ';')) {
      const auto [level, name] = Pair(item, ':', "levelN:algorithm items joined by ';'", seen);
      const size_t index = Find(kLevels, level);
      choices[index] = Find(kAlgorithms, name);
      if (chip_ == DevType::DEV_TYPE_950 && choices[index] != LevelChoice::kDefault &&
          choices[index] != LevelChoice::kNhr) {
        Refuse(fmt::format("NA or NHR on chip 950, not \"{}\"", name));
      }
    }
    return choices;
  }

  void PerOp(std::string_view text, std::array<LevelChoices, kOpNames.size()>& algo) const {
    std::vector<std::string_view> seen;
    for (const std::string_view item : Split(text, '/')) {
      const auto [key, levels] = Pair(item, '=', "op=levels items joined by '/', or the levels alone", seen);
      const EnumSet<Op> ops = Find(kOps, key);
      const LevelChoices choices = Levels(levels);
      if (levels.find("level0:null") != std::string_view::npos)
        Refuse("level0:NA for an op, not level0:null");
      for (size_t op = 0; op < algo.size(); ++op) {
        if (ops.Contains(static_cast<Op>(op))) algo[op] = choices;
      }
    }
  }

 private:
  [[noreturn]] void Refuse(std::string_view expected) const { throw EnvironmentError(variable_, expected); }

  // Cuts `item` into a key that has not been `seen`, and its value.
  std::pair<std::string_view, std::string_view> Pair(std::string_view item, char separator,
                                                     std::string_view form,
                                                     std::vector<std::string_view>& seen) const {
    const std::vector<std::string_view> parts = Split(item, separator);
    if (item.empty()) Refuse(fmt::format("{}, with no empty item", form));
    if (parts.size() != 2) Refuse(fmt::format("{}, not \"{}\"", form, item));
    if (std::ranges::count(seen, parts[0]) > 0) Refuse(fmt::format("{} only once", parts[0]));
    seen.push_back(parts[0]);
    return {parts[0], parts[1]};
  }

  template <typename Value, size_t kSize>
  Value Find(const std::array<Named<Value>, kSize>& table, std::string_view name) const {
    std::vector<std::string_view> names;
    for (const Named<Value>& entry : table) {
      if (entry.name == name) return entry.value;
      if (EqualIgnoringCase(entry.name, name)) {
        Refuse(fmt::format(R"("{}", not "{}": letter case matters)", entry.name, name));
      }
      names.push_back(entry.name);
    }
    Refuse(fmt::format("{}, not \"{}\"", Alternatives(names), name));
  }

  const EnvironmentVariable& variable_;
  DevType chip_;
};

}  // namespace

std::array<LevelChoices, kOpNames.size()> ParseAlgoVariable(const EnvironmentVariable& variable,
                                                            DevType chip) {
  std::string text = variable.value;
  std::erase(text, ' ');
  if (text.find_first_of("{(") != std::string::npos) {
    throw EnvironmentError(variable, "levelN:algorithm items: the executor{template} form is not modelled");
  }
  const AlgoParser parser(variable, chip);
  std::array<LevelChoices, kOpNames.size()> algo = {};
  if (text.find_first_of("=/") != std::string::npos) {
    parser.PerOp(text, algo);
  } else if (!text.empty()) {
    algo.fill(parser.Levels(text));
  }
  return algo;
}

}  // namespace hccl
