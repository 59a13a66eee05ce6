#include "tools/scenario/simai_topology.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>
#include <vector>

#include "models/topology/cable_graph.h"
#include "tools/scenario/input_error.h"
#include "tools/scenario/quantity.h"
#include "tools/scenario/spelling.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

constexpr hccl::Bytes kMaxFileBytes = 64 * hccl::kMiB;

using Row = std::vector<std::string>;

// Takes the rows of a file in order: the counts, the switch ids, and then the links.
class SimAiReader {
 public:
  explicit SimAiReader(FabricSpec& fabric) : fabric_(fabric) {}

  void Take(const Row& row) {
    if (!fabric_.slots_per_server) {
      TakeCounts(row);
    } else if (is_nvswitch_.size() < nodes_ - gpus_) {
      TakeSwitches(row);
    } else {
      TakeLink(row);
    }
  }

  void Finish() {
    if (!fabric_.slots_per_server) throw InputError("the file is empty");
    if (links_seen_ != links_) {
      throw InputError(
          fmt::format("the first line promises {} links, but the file has {}", links_, links_seen_));
    }
    if (to_nvswitches_.empty()) return;
    const LinkSpec first = to_nvswitches_.begin()->second;
    for (uint64_t gpu = 0; gpu < gpus_; ++gpu) {
      const LinkSpec link = to_nvswitches_[gpu];
      if (link.bandwidth != first.bandwidth || link.latency != first.latency) {
        throw InputError(fmt::format(
            "GPU {} has other NVSwitch links than the rest, but all servers are wired alike", gpu));
      }
    }
    fabric_.server_link = first;
  }

 private:
  void TakeCounts(const Row& row) {
    const auto is_count = [](const std::string& word) {
      return word.find_first_not_of("0123456789") == std::string::npos;
    };
    if (row.size() < 5 || !std::all_of(row.begin(), row.begin() + 5, is_count)) {
      throw InputError("expected five counts first: nodes, GPUs per server, NVSwitches, switches and links");
    }
    const auto count = [&](size_t index) {
      const uint64_t value = ParseInteger(row[index]);
      if (value > kMaxCables) throw InputError(fmt::format("{} passes the limit of {}", value, kMaxCables));
      return value;
    };
    nodes_ = count(0);
    nvswitches_ = count(2);
    links_ = count(4);
    if (count(1) == 0 || nvswitches_ + count(3) >= nodes_) throw InputError("these counts leave no GPU");
    gpus_ = nodes_ - nvswitches_ - count(3);
    fabric_.slots_per_server = count(1);
  }

  void TakeSwitches(const Row& row) {
    for (const std::string& word : row) {
      const uint64_t id = ParseInteger(word);
      if (id < gpus_ || id >= nodes_ || !is_nvswitch_.emplace(id, is_nvswitch_.size() < nvswitches_).second) {
        throw InputError(
            fmt::format("expected each switch id from {} to {} once, not {}", gpus_, nodes_ - 1, id));
      }
    }
  }

  void TakeLink(const Row& row) {
    if (row.size() != 4 && row.size() != 5) {
      throw InputError(
          "expected a link: node, node, rate, delay and error rate, as in '0 16 400Gbps 0.001ms 0'");
    }
    const auto [low, high] = std::minmax({ParseInteger(row[0]), ParseInteger(row[1])});
    const LinkSpec link = {ParseRate(row[2]), ParseTime(row[3])};
    if (high >= nodes_ || low == high) {
      throw InputError(fmt::format("expected two different nodes from 0 to {}", nodes_ - 1));
    }
    if (link.bandwidth.bytes_per_second <= 0) throw InputError("expected a rate above 0");
    if (row.size() == 5 && ParseNumber(row[4]) != 0) {
      throw InputError("packet loss is not modelled; expected an error rate of 0");
    }
    ++links_seen_;
    if (IsNvSwitch(low) || IsNvSwitch(high)) {
      TakeServerLink(low, high, link);
    } else {
      fabric_.links.push_back({NameOf(low), NameOf(high), link});
    }
  }

  // Several NVSwitches of one server act as one with their rates added up.
  void TakeServerLink(uint64_t gpu, uint64_t nvswitch, const LinkSpec& link) {
    const uint64_t server = gpu / *fabric_.slots_per_server;
    if (gpu >= gpus_ || server_of_nvswitch_.emplace(nvswitch, server).first->second != server) {
      throw InputError("an NVSwitch may only join the GPUs of one server");
    }
    LinkSpec& total = to_nvswitches_[gpu];
    total.bandwidth.bytes_per_second += link.bandwidth.bytes_per_second;
    total.latency = std::max(total.latency, link.latency);
  }

  bool IsNvSwitch(uint64_t id) const { return id >= gpus_ && is_nvswitch_.at(id); }
  std::string NameOf(uint64_t id) const { return fmt::format("{}{}", id < gpus_ ? "rank" : "switch", id); }

  FabricSpec& fabric_;
  uint64_t nodes_ = 0;
  uint64_t gpus_ = 0;
  uint64_t nvswitches_ = 0;
  uint64_t links_ = 0;
  uint64_t links_seen_ = 0;
  std::map<uint64_t, bool> is_nvswitch_;  // By switch id.
  std::map<uint64_t, uint64_t> server_of_nvswitch_;
  std::map<uint64_t, LinkSpec> to_nvswitches_;  // By GPU.
};

}  // namespace

void ReadSimAiTopology(const std::string& path, FabricSpec& fabric) {
  std::istringstream text(ReadTextFile(path, kMaxFileBytes));
  const char line_end = text.view().find('\n') == std::string_view::npos ? '\r' : '\n';
  SimAiReader reader(fabric);
  size_t number = 0;
  try {
    for (std::string line; std::getline(text, line, line_end);) {
      ++number;
      std::istringstream words(line.substr(0, line.find('#')));
      const Row row(std::istream_iterator<std::string>(words), {});
      if (!row.empty()) reader.Take(row);
    }
    number = 1;  // What is wrong now disagrees with the counts.
    reader.Finish();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: {}", path, number, error.what()));
  }
}

}  // namespace hcclsim
