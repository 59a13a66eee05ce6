#include "tools/msccl/msccl_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "hccl_core/communicator/communicator.h"
#include "tools/msccl/xml_element.h"

namespace hcclsim::msccl {
namespace {

using hccl::BufferType;
using hccl::Op;
using hccl::RankId;

constexpr uint32_t kMaxChunks = 1U << 24U;
constexpr size_t kMaxBlocks = 1U << 16U;
// Each direction of a channel has a link of its own.
constexpr uint32_t kMaxChannels = hccl::Communicator::kFirstNicChannel / 2;
constexpr hccl::Bytes kDefaultMaxBytes = 128 * hccl::kMiB;

// Those of MSCCL's own runtime. Its forks differ.
constexpr size_t kRuntimeSteps = 256;
constexpr size_t kRuntimeBlocks = 216;
constexpr size_t kRuntimePeers = 32;
constexpr size_t kRuntimeCount = 71;

constexpr auto kStepTypes = std::to_array<StepType>({
    {.name = "s", .reads = true, .sends = true},
    {.name = "r", .receives = true, .stores = true},
    {.name = "rcs", .receives = true, .stores = true, .sends = true},
    {.name = "rrc", .receives = true, .reads = true, .stores = true, .reduces = true},
    {.name = "rrs", .receives = true, .reads = true, .sends = true, .reduces = true},
    {.name = "rrcs", .receives = true, .reads = true, .stores = true, .sends = true, .reduces = true},
    {.name = "cpy", .reads = true, .stores = true},
    {.name = "re", .reads = true, .stores = true, .reduces = true},
    {.name = "nop"},
});

std::optional<Op> ReadOp(const Element& algo) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"allreduce", "allgather", "reduce_scatter", "alltoall", "reduce", "broadcast", "custom"});
  constexpr std::array kOps = {Op::kAllReduce, Op::kAllGather, Op::kReduceScatter,
                               Op::kAllToAll,  Op::kReduce,    Op::kBroadcast};
  const size_t index = algo.Choice("coll", kNames);
  return index < kOps.size() ? std::optional(kOps[index]) : std::nullopt;
}

StepType ReadType(const Element& step) {
  if (Fold(step.Text("type", "a step type")) == "ra")
    step.Fail("type", "'ra' is not supported: MSCCL's own interpreter does not run it; expected rrc or re");
  std::array<std::string_view, kStepTypes.size()> names;
  std::ranges::transform(kStepTypes, names.begin(), &StepType::name);
  return kStepTypes[step.Choice("type", names)];
}

void WarnAbove(size_t limit, size_t value, const Element& element, std::string_view what) {
  if (value > limit) element.Warn({}, fmt::format("MSCCL's own runtime takes at most {} {}", limit, what));
}

class Reader {
 public:
  explicit Reader(const std::string& path) : document_(path) {}

  File Read() {
    const Element algo = document_.Root("algo");
    algo.AllowAttributes({"name", "ngpus", "coll", "nchunksperloop", "nchannels", "proto", "inplace",
                          "outofplace", "minBytes", "maxBytes", "nthreads", "redop"});
    file_.op = ReadOp(algo);
    file_.gpus.resize(algo.Count("ngpus", 1, hccl::kMaxRanks));
    ReadSizes(algo);
    ReadStyles(algo);
    if (algo.Has("nchannels")) channels_ = algo.Count("nchannels", 0, kMaxChannels);
    constexpr auto kProtocols = std::to_array<std::string_view>({"Simple", "LL", "LL128"});
    if (algo.Has("proto") && algo.Choice("proto", kProtocols) != 0)
      algo.Warn("proto", "has no effect: the chip's own transports move the data");

    const std::vector<Element> gpus = algo.Children("gpu", "id");
    if (gpus.size() != file_.gpus.size())
      algo.Fail("ngpus",
                fmt::format("is {}; expected {}, the number of <gpu>", file_.gpus.size(), gpus.size()));
    for (rank_ = 0; rank_ < gpus.size(); ++rank_) ReadGpu(gpus[rank_]);
    file_.warnings = document_.warnings();
    Connect(file_);
    return std::move(file_);
  }

 private:
  void ReadSizes(const Element& algo) {
    constexpr uint64_t kAny = std::numeric_limits<uint64_t>::max();
    file_.chunks = algo.Count("nchunksperloop", 1, kMaxChunks);
    if (file_.ChunksPerCount() != file_.chunks && file_.chunks % file_.gpus.size() != 0)
      algo.Fail("nchunksperloop", fmt::format("is {}; expected a multiple of ngpus", file_.chunks));
    file_.min_bytes = algo.Has("minBytes") ? algo.Number("minBytes", 0, kAny) : 0;
    file_.max_bytes = algo.Has("maxBytes") ? algo.Number("maxBytes", 0, kAny) : kDefaultMaxBytes;
  }

  void ReadStyles(const Element& algo) {
    file_.in_place = algo.Flag("inplace");
    file_.out_of_place = algo.Has("outofplace") ? algo.Flag("outofplace") : !file_.in_place;
    if (!file_.in_place && !file_.out_of_place) algo.Fail("outofplace", "is 0, as is inplace; expected a 1");
    if (file_.op && file_.op != Op::kAllToAll) return;
    if (file_.in_place) algo.Warn("inplace", "has no effect on this collective: i and o are kept apart");
    file_.in_place = false;
    file_.out_of_place = true;
  }

  void ReadGpu(const Element& element) {
    element.AllowAttributes({"id", "i_chunks", "o_chunks", "s_chunks"});
    gpu().scratch_chunks = element.Count("s_chunks", 0, kMaxChunks);
    const std::vector<Element> blocks = element.Children("tb", "id", "copy");
    if (blocks.size() > kMaxBlocks) element.Fail({}, fmt::format("passes the limit of {} <tb>", kMaxBlocks));
    WarnAbove(kRuntimeBlocks, blocks.size(), element, "thread blocks");
    steps_.clear();
    for (const Element& block : blocks) steps_.push_back(block.Children("step", "s"));
    owners_.clear();
    for (const Element& block : blocks) gpu().blocks.push_back(ReadBlock(block, steps_[gpu().blocks.size()]));
  }

  Block ReadBlock(const Element& element, const std::vector<Element>& steps) {
    element.AllowAttributes({"id", "send", "recv", "chan"});
    Block block{ReadPeer(element, "send"), ReadPeer(element, "recv"),
                element.Count("chan", 0, kMaxChannels - 1)};
    if (block.channel >= channels_) element.Warn("chan", "is not below nchannels");
    WarnAbove(kRuntimeSteps, steps.size(), element, "steps in a thread block");
    for (const Element& step : steps) block.steps.push_back(ReadStep(step, block));
    const auto any = [&](bool StepType::* trait) {
      return std::ranges::any_of(block.steps, [&](const Step& step) { return step.type.*trait; });
    };
    if (any(&StepType::sends)) Claim(element, "send", *block.send, block.channel);
    if (any(&StepType::receives)) Claim(element, "recv", *block.receive, block.channel);
    return block;
  }

  std::optional<RankId> ReadPeer(const Element& element, const char* name) const {
    const std::optional<RankId> peer = element.Index(name, file_.gpus.size(), "or -1 for none");
    if (peer == rank_) element.Fail(name, "is the gpu itself; expected another, or -1 for none");
    return peer;
  }

  // Two blocks at one end of a connection would leave the order of its messages to chance.
  void Claim(const Element& element, std::string_view end, RankId peer, uint32_t channel) {
    std::map<RankId, uint32_t>& peers = owners_[{end, channel}];
    const auto [owner, is_new] = peers.emplace(peer, element.line());
    if (!is_new) {
      element.Fail(end,
                   fmt::format("the <tb> on line {} has this peer on channel {} too; expected one block at "
                               "each end of a connection",
                               owner->second, channel));
    }
    WarnAbove(kRuntimePeers, peers.size(), element, "peers each way on a channel");
  }

  Step ReadStep(const Element& element, const Block& block) {
    element.AllowAttributes(
        {"s", "type", "srcbuf", "srcoff", "dstbuf", "dstoff", "cnt", "depid", "deps", "hasdep"});
    element.Children({}, "");
    Step step{.type = ReadType(element), .publishes = element.Flag("hasdep"), .line = element.line()};
    const StepType& type = step.type;
    if (type.sends && !block.send) element.Fail("type", "sends; expected a peer in the `send` of its <tb>");
    if (type.receives && !block.receive)
      element.Fail("type", "receives; expected a peer in the `recv` of its <tb>");
    const bool is_nop = !type.reads && !type.receives;
    if (!is_nop) step.count = element.Count("cnt", 1, kMaxChunks);
    WarnAbove(kRuntimeCount, step.count, element, "chunks in a step");
    if (type.reads) step.source = ReadChunks(element, "srcbuf", "srcoff", step.count);
    if (type.stores) step.target = ReadChunks(element, "dstbuf", "dstoff", step.count);
    step.dependency = ReadDependency(element);
    if (!is_nop && !step.dependency && !block.steps.empty() && block.steps.back().count == 0 &&
        block.steps.back().dependency)
      element.Warn("depid", "MSCCL's own runtime needs a dependency on a step that follows a waiting nop");
    return step;
  }

  Chunks ReadChunks(const Element& element, const char* buffer_name, const char* offset_name,
                    uint32_t count) {
    constexpr auto kBuffers = std::to_array<std::string_view>({"i", "o", "s"});
    const auto buffer = static_cast<BufferType>(element.Choice(buffer_name, kBuffers));
    const bool is_one_block = (buffer == BufferType::INPUT && file_.op == Op::kAllGather) ||
                              (buffer == BufferType::OUTPUT && file_.op == Op::kReduceScatter);
    const uint32_t user_chunks = is_one_block ? file_.ChunksPerCount() : file_.chunks;
    const uint32_t size = buffer == BufferType::SCRATCH ? gpu().scratch_chunks : user_chunks;
    const uint32_t first = element.Count(offset_name, 0, kMaxChunks);
    if (first + count > size) {
      element.Fail(
          offset_name,
          fmt::format("{} with cnt {} is out of bounds; expected it to lie within the {} chunks of the {}",
                      first, count, size, Name(buffer)));
    }
    return {buffer, first};
  }

  std::optional<Place> ReadDependency(const Element& element) const {
    const std::optional<uint32_t> block =
        element.Index("depid", steps_.size(), "a <tb> of this gpu, or -1 for none");
    if (!block) return std::nullopt;
    if (steps_[*block].empty()) element.Fail("depid", "names an empty <tb>; expected one with steps");
    const auto last = static_cast<uint32_t>(steps_[*block].size() - 1);
    return Place{rank_, *block, element.Count("deps", 0, last, "a step of the <tb> that depid names")};
  }

  Gpu& gpu() { return file_.gpus[rank_]; }

  Document document_;
  File file_;
  uint32_t channels_ = kMaxChannels;
  // Of the gpu at hand.
  RankId rank_ = 0;
  std::vector<std::vector<Element>> steps_;
  // By `send` or `recv`, channel and peer: the line of the block that uses it.
  std::map<std::pair<std::string_view, uint32_t>, std::map<RankId, uint32_t>> owners_;
};

}  // namespace

bool IsFileName(std::string_view name) { return LowerCase(name).ends_with(".xml"); }

File Load(const std::string& path) { return Reader(path).Read(); }

}  // namespace hcclsim::msccl
