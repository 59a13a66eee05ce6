#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <set>

#include "tools/calibration/evidence.h"
#include "tools/scenario/csv_cells.h"

namespace hcclsim {
namespace {

constexpr size_t kMaxWords = 256;

Cells WordsOf(std::string& text, std::string_view separators) {
  std::ranges::replace_if(
      text, [&](char each) { return separators.find(each) != std::string_view::npos; }, ' ');
  return SplitCells(text, ' ', kMaxWords);
}

bool IsNumber(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

// The longest name of a collective in `text`: reduce_scatter rather than reduce.
std::string CollectiveIn(std::string_view text) {
  const std::string folded = Fold(text);
  std::string_view found;
  for (const std::string_view name : Words(hccl::kOpNames).first(static_cast<size_t>(hccl::Op::kSend))) {
    if (name.size() > found.size() && folded.find(Fold(name)) != std::string::npos) found = name;
  }
  return std::string(found);
}

// As in all_reduce_16p_2nodes_fp16_t1.log.
StatedConditions ConditionsInName(const std::string& path) {
  std::string name = LowerCase(std::filesystem::path(path).stem().string());
  StatedConditions stated;
  const auto set = [&](const char* key, std::string_view text) {
    stated.Set(key, Field::Literal(std::string(text), path + ": its name"));
  };
  constexpr auto kRanks =
      std::to_array<std::string_view>({"p", "npu", "npus", "gpu", "gpus", "rank", "ranks"});
  constexpr auto kServers = std::to_array<std::string_view>({"node", "nodes", "server", "servers"});
  std::string others;
  for (const std::string_view word : WordsOf(name, "_-.")) {
    const size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
    if (digits > 0 && FindWord(word.substr(digits), kRanks)) {
      set("ranks", word.substr(0, digits));
    } else if (digits > 0 && FindWord(word.substr(digits), kServers)) {
      set("servers", word.substr(0, digits));
    } else if (word == "t0" || word == "t1") {
      set("device_time", word.substr(1));
    } else if (word == "bfp16" || std::ranges::count(hccl::kDataTypes, word, &hccl::DataTypeInfo::name) > 0) {
      set("dtype", word);
    } else {
      others += word.starts_with('v') && word != "v" && word != "vc"
                    ? "."
                    : "";  // all_gather_vllm is no all_gather_v.
      others += word;
    }
  }
  set("collective", CollectiveIn(others));
  return stated;
}

// Reads a log of hccl_test or nccl-tests, which may hold several runs, each after its command line.
class LogReader {
 public:
  LogReader(const EvidenceFile& file, Evidence& evidence)
      : file_(file), evidence_(evidence), weaker_(file.flags.Over(ConditionsInName(file.path))) {}

  bool Read() {
    for (const TextLine& line : LinesOf(file_.text)) {
      place_ = fmt::format("{}:{}", file_.path, line.number);
      std::string text(WithoutRankTag(line.text));
      const Cells words = WordsOf(text, "\t|");
      if (words.empty() || ReadHeader(words)) continue;
      // Other output may start with a number too, as in "7 more processes have sent a message".
      const bool is_row =
          IsNumber(words[0]) && (words.size() == 1 || line.text.find('|') != std::string_view::npos ||
                                 words[1].find_first_of("0123456789") == 0);
      if (time_column_ && is_row) {
        ReadRow(words);
        continue;
      }
      ReadDevice(words);
      ReadCommand(words);
    }
    return time_column_.has_value();
  }

 private:
  // `mpirun --tag-output` puts "[1,0]<stdout>:" first.
  static std::string_view WithoutRankTag(std::string_view line) {
    constexpr std::string_view kTag = "<stdout>:";
    const size_t tag = line.find(kTag);
    return tag == std::string_view::npos ? line : line.substr(tag + kTag.size());
  }

  Field FieldOf(std::string_view word) const { return Field::Literal(std::string(word), place_); }

  bool ReadHeader(Cells words) {
    if (words[0] == "#") words.erase(words.begin());
    const auto column = [&](std::string_view start) -> std::optional<size_t> {
      const auto found =
          std::ranges::find_if(words, [&](std::string_view word) { return Fold(word).starts_with(start); });
      return found == words.end() ? std::nullopt : std::optional<size_t>(found - words.begin());
    };
    const bool is_hccl = column("datasize(bytes)") == 0 && (column("avegtime") || column("avgtime"));
    if (!is_hccl && (column("size") != 0 || column("count") != 1 || !column("busbw") || !column("time")))
      return false;
    // Of nccl-tests' two times, the first is out of place, as `perf` runs.
    time_column_ = is_hccl ? 1 : column("time");
    type_column_ = is_hccl ? std::nullopt : column("type");
    reduction_column_ = is_hccl ? std::nullopt : column("redop");
    is_hccl_ = is_hccl;
    is_new_run_ = true;
    return true;
  }

  // "#  Rank  0 Group  0 Pid  123 on host1 device  0 [0x07] NVIDIA A100"
  void ReadDevice(const Cells& words) {
    const auto on = std::ranges::find(words, "on");
    if (words.size() < 3 || words[1] != "Rank" || !IsNumber(words[2]) || words.end() - on < 2) return;
    if (words[2] == "0") hosts_.clear();
    hosts_.emplace(on[1]);
    stated_.Set("ranks", FieldOf(std::to_string(FieldOf(words[2]).Count(0, 1U << 30U) + 1)));
    stated_.Set("servers", FieldOf(std::to_string(hosts_.size())));
  }

  // The word after a flag that has either name.
  Field ValueOf(const Cells& words, std::string_view name, std::string_view other_name) const {
    const auto flag = std::ranges::find_if(
        words, [&](std::string_view word) { return word == name || word == other_name; });
    return words.end() - flag < 2 ? Field::Absent(place_) : FieldOf(flag[1]);
  }

  void ReadCommand(const Cells& words) {
    const auto program = std::ranges::find_if(words, [](std::string_view word) {
      return (word.ends_with("_test") || word.ends_with("_perf")) &&
             !CollectiveIn(word.substr(word.rfind('/') + 1)).empty();
    });
    const bool exports = std::ranges::find(words, "export") != words.end();
    if (program == words.end() && !exports) return;
    StatedConditions command;
    for (const std::string_view word : words) {
      if (word.starts_with("HCCL_") && word.find('=') != std::string_view::npos)
        SetVariable(word, exports ? exported_ : command);
    }
    if (program == words.end()) return;
    command.Set("collective", FieldOf(CollectiveIn(program->substr(program->rfind('/') + 1))));
    command.Set("ranks", ValueOf({words.begin(), program}, "-n", "-np"));
    if (program->ends_with("_test")) {
      const Cells flags(program, words.end());
      command.Set("devices_per_server", ValueOf(flags, "-p", "--npus"));
      command.Set("dtype", ValueOf(flags, "-d", "--datatype"));
      command.Set("device_time", ValueOf(flags, "-t", "--onlydevicetime"));
      if (const Field reduction = ValueOf(flags, "-o", "--op")) RequireSum(reduction.Text());
    }
    // nccl-tests names itself again below its command line.
    stated_ = words[0] == "#" && program + 1 == words.end() ? command.Over(stated_) : command;
  }

  // A script also sets variables of its own, such as HCCL_TEST_HOME.
  void SetVariable(std::string_view assignment, StatedConditions& conditions) {
    std::string text(assignment);
    std::erase_if(text, [](char each) { return each == '"' || each == '\''; });
    try {
      conditions.Assign(FieldOf(text));
    } catch (const InputError& error) {
      evidence_.notes.emplace_back(error.what());
    }
  }

  void RequireSum(std::string_view reduction) const {
    if (reduction != "sum" && reduction != "none")
      FieldOf(reduction).Fail("only sums are fitted; this run reduces by " + Quote(reduction));
  }

  void ReadRow(Cells words) {
    // Older nccl-tests leave the reduction blank where there is none.
    if (reduction_column_ && *reduction_column_ < words.size() &&
        words[*reduction_column_].find_first_of("-0123456789") == 0)
      words.insert(words.begin() + static_cast<ptrdiff_t>(*reduction_column_), "none");

    if (words.size() < *time_column_ + 2)
      FieldOf("").Fail("the row is cut short; expected a size, a time and a bandwidth");
    if (words[0] == "0" || (is_hccl_ && words.back() == "failed")) {
      evidence_.notes.push_back(fmt::format("{}: left out, as {}", place_,
                                            words[0] == "0" ? "it has no bytes" : "its check failed"));
      return;
    }
    if (reduction_column_ < time_column_ && reduction_column_) RequireSum(words[*reduction_column_]);
    StatedConditions stated = stated_.Over(exported_).Over(weaker_);
    if (type_column_ < time_column_ && type_column_) stated.Set("dtype", FieldOf(words[*type_column_]));
    const Conditions conditions = stated.Complete(place_, file_.chip.devices_per_server);
    if (std::exchange(is_new_run_, false)) {
      evidence_.notes.push_back(
          fmt::format("{}: read as {} of {} on {} ranks of {} server{}, {}", place_, Name(conditions.op),
                      Name(conditions.data_type), conditions.ranks, conditions.servers,
                      conditions.servers == 1 ? "" : "s",
                      conditions.device_time ? "device time only" : "with the host's time"));
    }
    evidence_.measurements.push_back({conditions,
                                      ReadMeasuredSize(FieldOf(words[0])),
                                      true,
                                      {ReadMeasuredTime(FieldOf(words[*time_column_]))},
                                      place_});
  }

  const EvidenceFile& file_;
  Evidence& evidence_;
  StatedConditions weaker_;
  StatedConditions exported_;
  StatedConditions stated_;  // Of the current run.
  std::set<std::string> hosts_;
  std::string place_;
  bool is_hccl_ = false;
  bool is_new_run_ = false;
  std::optional<size_t> time_column_;
  std::optional<size_t> type_column_;
  std::optional<size_t> reduction_column_;
};

}  // namespace

bool ReadBenchmarkLog(const EvidenceFile& file, Evidence& evidence) {
  return LogReader(file, evidence).Read();
}

}  // namespace hcclsim
