#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "tools/calibration/evidence.h"

namespace hcclsim {
namespace {

using Json = nlohmann::json;

// Below this, setting a transfer up is a large part of its time.
constexpr double kLargeTransfer = 1e6;
constexpr int kMaxDepth = 64;

// Of the bytes that an operation of this name moves.
double ReducedShareOf(const std::string& name) {
  const std::string folded = Fold(name);
  if (folded.find("allreduce") != std::string::npos) return 0.5;
  return folded.find("reduce") != std::string::npos ? 1 : 0;
}

// The profiler writes some numbers as text, with more digits than a double holds.
long double NumberIn(const Json& value) {
  return value.is_string() ? std::strtold(value.get_ref<const std::string&>().c_str(), nullptr)
                           : value.get<double>();
}

// Takes what it needs from each object as the parser closes it, so that a long trace is never held whole.
class ProfilerReader {
 public:
  ProfilerReader(const EvidenceFile& file, Evidence& evidence) : file_(file), evidence_(evidence) {}

  void Read() {
    const size_t before = evidence_.transfers.size();
    try {
      std::ignore = Json::parse(file_.text, [this](int depth, Json::parse_event_t event, Json& value) {
        return Keep(depth, event, value);
      });
    } catch (const Json::exception& error) {
      const std::string_view what = error.what();
      const std::string place = reading_.empty() ? file_.path : fmt::format("{}: {}", file_.path, reading_);
      throw InputError(fmt::format("{}: {}", place, what.substr(what.find(' ') + 1)));
    }
    for (auto& [link, tasks] : tasks_) AddBusyTime(std::get<0>(link), std::get<1>(link), tasks);
    for (const std::string& note : notes_) evidence_.notes.push_back(fmt::format("{}: {}", file_.path, note));
    if (evidence_.transfers.size() > before) return;
    throw InputError(fmt::format(
        "{}: no transfer of 1 MB or more to take a rate from{}; expected the communication.json or "
        "trace_view.json of an Ascend profile at level 1 or above",
        file_.path, notes_.empty() ? "" : " (" + *notes_.begin() + ")"));
  }

 private:
  struct Task {
    long double start_us;
    long double duration_us;
    double bytes;
  };

  bool Keep(int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxDepth)
      throw InputError(fmt::format("{}: nested deeper than the limit of {}", file_.path, kMaxDepth));
    if (event == Json::parse_event_t::key) {
      keys_.resize(static_cast<size_t>(depth) + 1);
      keys_.back() = value.get<std::string>();
    }

    if (event != Json::parse_event_t::object_end) return true;
    if (const auto links = value.find("Communication Bandwidth Info"); links != value.end()) {
      reading_ = Quote(keys_.at(static_cast<size_t>(depth)));
      ReadOperation(keys_[static_cast<size_t>(depth)], *links);
    } else if (value.contains("ph")) {
      reading_ = fmt::format("event {}", ++events_);
      ReadTask(value);
    }
    return std::exchange(reading_, {}).empty();
  }

  std::optional<LinkType> LinkNamed(const std::string& name) {
    const auto index = FindWord(name == "RDMA" ? "ROCE" : name, kLinkTypeNames);
    if (!index) notes_.insert("transfers over " + Quote(name) + " are not used: no profile has such a link");
    return index ? std::optional(static_cast<LinkType>(*index)) : std::nullopt;
  }

  // From communication.json. Its totals, and its figures for SDMA, repeat the others.
  void ReadOperation(const std::string& name, const Json& links) {
    if (name.starts_with("Total")) return;
    for (const auto& entry : links.items()) {
      if (entry.key() == "SDMA") continue;
      for (const auto& size : entry.value().at("Size Distribution").items()) {
        const double bytes = std::strtod(size.key().c_str(), nullptr) * 1e6;
        const double count = size.value().at(0).get<double>();
        const double seconds = size.value().at(1).get<double>() / 1e3;
        const auto link = IsUsable(bytes, seconds) && count >= 1 ? LinkNamed(entry.key()) : std::nullopt;
        if (link == LinkType::kHccs && !IsMesh(*link)) {
          notes_.emplace("HCCS totals are not used: transfers that share a switch port need trace_view.json");
        } else if (link) {
          evidence_.transfers.push_back({*link, ReducedShareOf(name), bytes * count, seconds});
        }
      }
    }
  }

  // From trace_view.json.
  void ReadTask(const Json& event) {
    const auto args = event.find("args");
    if (args == event.end() || !args->contains("link type") || !event.contains("dur")) return;
    const Task task{NumberIn(event.at("ts")), NumberIn(event.at("dur")),
                    static_cast<double>(NumberIn(args->value("size(Byte)", Json(0))))};
    if (!IsUsable(task.bytes, static_cast<double>(task.duration_us) / 1e6) || !std::isfinite(task.start_us))
      return;
    if (args->value("transport type", "") == "RDMA") {
      notes_.emplace(
          "RDMA tasks are not used: they end before their data arrives; communication.json has that rate");
      return;
    }
    const std::string name = event.value("name", "");
    if (name != "Memcpy" && name != "Reduce_Inline") {
      notes_.insert("tasks named " + Quote(name) +
                    " are not used: only Memcpy and Reduce_Inline give a rate");
      return;
    }
    const auto link = LinkNamed(args->at("link type"));
    if (!link) return;
    // A device has a mesh link to each peer, and one link of any other type.
    std::string owner = event.value("pid", Json()).dump();
    if (IsMesh(*link))
      owner += Json::array({args->value("src rank", Json()), args->value("dst rank", Json())}).dump();
    tasks_[{*link, name != "Memcpy", owner}].push_back(task);
  }

  static bool IsUsable(double bytes, double seconds) {
    return bytes >= kLargeTransfer && bytes < 1e15 && seconds > 0 && seconds < 1e6;
  }
  bool IsMesh(LinkType link) const { return file_.chip.mesh && file_.chip.mesh->type == link; }

  // Tasks that overlap share their link, so that time counts once.
  void AddBusyTime(LinkType link, bool reduces, std::vector<Task>& tasks) {
    std::ranges::sort(tasks, {},
                      [](const Task& task) { return std::tie(task.start_us, task.duration_us, task.bytes); });
    Transfers& total = evidence_.transfers.emplace_back(Transfers{link, reduces ? 1.0 : 0.0});
    long double busy_until = 0;
    for (const Task& task : tasks) {
      const long double start = task.start_us - tasks[0].start_us;
      const long double end = std::max(start + task.duration_us, busy_until);
      total.bytes += task.bytes;
      total.seconds += static_cast<double>(end - std::max(start, busy_until)) / 1e6;
      busy_until = end;
    }
  }

  const EvidenceFile& file_;
  Evidence& evidence_;
  std::vector<std::string> keys_ = {""};  // The latest at each depth.
  std::map<std::tuple<LinkType, bool, std::string>, std::vector<Task>> tasks_;
  std::set<std::string> notes_;
  size_t events_ = 0;
  std::string reading_;  // The object that an error is about, if any.
};

}  // namespace

bool ReadProfilerJson(const EvidenceFile& file, Evidence& evidence) {
  // A log may start with a bracket too, as in "[INFO]".
  std::string start;
  for (auto letter = file.text.begin(); letter != file.text.end() && start.size() < 2; ++letter)
    start += Trim(std::string_view(letter, letter + 1));
  if (!start.starts_with('{') && start != "[{" && start != "[]") return false;
  ProfilerReader(file, evidence).Read();
  return true;
}

}  // namespace hcclsim
