#include "tools/report/trace_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <ostream>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "tools/report/format.h"

namespace hcclsim {
namespace {

using hccl::RankId;
using hccl::TaskKind;

constexpr size_t kFlushBytes = 1U << 16U;
constexpr std::string_view kNone = "INVALID_TYPE";
constexpr uint64_t kNoNotify = ~uint64_t{0};
constexpr hccl::Bytes kRdmaNotifyBytes = 4;

// Indexed by hccl::Op.
constexpr std::array<std::string_view, hccl::kOpNames.size()> kProfilerOpNames = {
    "allReduce",  "reduceScatter", "reduceScatterV", "allGather",     "allGatherV",
    "broadcast",  "reduce",        "scatter",        "alltoall",      "alltoallv",
    "alltoallvc", "send",          "receive",        "batchSendRecv", "barrier"};

std::string ProfilerName(hccl::DataType type) {
  std::string name(type == hccl::DataType::BFP16 ? "bfp16" : Name(type));
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  return name;
}

bool IsUb(const TaskEvent& event) { return event.link == LinkType::kUb && UsesConnection(event.task.kind); }

std::string_view NameOnStream(const TaskEvent& event) {
  const TaskKind kind = event.task.kind;
  if (IsUb(event)) {
    if (IsRecord(kind)) return "Ub_Inline_Write";
    return Reduces(kind) ? "Ub_Reduce_Inline" : "Ub_Write_Or_Read";
  }
  if (IsRdma(kind)) return "RDMASend";
  if (IsWait(kind)) return "Notify_Wait";
  if (IsRecord(kind)) return "Notify_Record";
  if (kind == TaskKind::kSync) return "Stream_Sync";
  if (kind == TaskKind::kKernelReduce) return "Reduce_TBE";
  return Reduces(kind) ? "Reduce_Inline" : "Memcpy";
}

// HCCL's profiler does not see the NIC, so these names are ours.
std::string_view NameOnNic(TaskKind kind) {
  if (IsRecord(kind)) return "NIC_Notify";
  return ReadsPeer(kind) ? "NIC_Read" : "NIC_Write";
}

std::string_view Transport(const TaskEvent& event) {
  if (IsUb(event)) return "UB";
  if (IsRdma(event.task.kind)) return "RDMA";
  return MovesData(event.task.kind) || UsesConnection(event.task.kind) ? "SDMA" : "LOCAL";
}

enum class TrackKind : uint8_t { kCalls, kCompute, kPlane, kNic };

// In the order in which a viewer shows a rank's tracks.
struct TrackKey {
  TrackKind kind = TrackKind::kCalls;
  StreamId stream = 0;
  uint32_t number = 0;  // The communicator, the queue or the peer.

  auto operator<=>(const TrackKey&) const = default;
};

// Viewers drop events that partly overlap, so a track takes one more lane when all of its own are busy.
struct Lane {
  uint32_t id = 0;
  Duration busy_until;
};

struct Process {
  std::map<TrackKey, std::vector<Lane>> tracks;
  std::map<CommunicatorId, uint64_t> calls;
  uint64_t tasks = 0;
};

}  // namespace

class TraceWriter::Parts {
 public:
  Parts(std::ostream& out, std::vector<std::string> communicator_names)
      : out_(out), communicator_names_(std::move(communicator_names)) {
    for (size_t type = 0; type < type_names_.size(); ++type) {
      type_names_[type] = ProfilerName(static_cast<hccl::DataType>(type));
    }
    Append(R"({{"displayTimeUnit":"ns","traceEvents":[)");
  }

  void WriteCall(const CallEvent& event) {
    if (event.call == nullptr) {
      OpenSlice("Compute", event.rank, {TrackKind::kCompute, event.stream}, event.start, event.end);
      Append(R"("step":{}}}}})", event.label);
      return;
    }
    const hccl::Call& call = *event.call;
    const std::string name =
        fmt::format("hcom_{}__{}_{}_1", kProfilerOpNames[static_cast<size_t>(call.op)], event.communicator,
                    ProcessOf(event.rank).calls[event.communicator]++);
    OpenSlice(name, event.rank, {TrackKind::kCalls, event.stream, event.communicator}, event.start,
              event.end);
    const hccl::BufferSizes sizes = BuffersOf(call, event.index, event.communicator_size);
    const uint64_t count =
        call.count != 0 ? call.count : std::max(sizes.input, sizes.output) / SizeOf(call.data_type);
    Append(R"("step":{},"data_type":"{}","alg_type":{},"count":{},"rank_size":{}}}}})", event.label,
           TypeName(call.data_type), JsonString(event.algorithm), count, event.communicator_size);
  }

  void WriteTask(const TaskEvent& event) {
    const hccl::Task& task = event.task;
    const std::string_view name = event.on_nic ? NameOnNic(task.kind) : NameOnStream(event);
    const TrackKey track = event.on_nic ? TrackKey{TrackKind::kNic, 0, event.peer}
                                        : TrackKey{TrackKind::kPlane, event.stream, event.queue};
    OpenSlice(name, event.rank, track, event.start, event.end);

    const bool moves_data = MovesData(task.kind);
    const bool has_link = moves_data || IsRdma(task.kind);
    const hccl::Bytes size = moves_data ? task.size : has_link ? kRdmaNotifyBytes : 0;
    const int64_t ps = (event.end - event.start).ps;
    const bool has_rate = moves_data && event.TookEffect() && ps > 0;
    Append(R"json("notify_id":"{}","stream id":{},"task id":{},"task type":"{}","src rank":{},)json"
           R"json("dst rank":{},"transport type":"{}","size(Byte)":{},"data type":"{}",)json"
           R"json("link type":"{}","bandwidth(GB/s)":{}}}}})json",
           IsWait(task.kind) || IsRecord(task.kind) ? task.notify() : kNoNotify, event.queue,
           ProcessOf(event.rank).tasks++, name, event.SourceRank(), event.TargetRank(), Transport(event),
           size, Reduces(task.kind) ? TypeName(task.reduction.type) : kNone,
           has_link ? kLinkTypeNames[static_cast<size_t>(event.link)] : kNone,
           has_rate ? static_cast<double>(size) * 1e3 / static_cast<double>(ps) : 0.0);
  }

  void Finish() {
    Append("\n]}}\n");
    Flush();
    out_.flush();
  }

 private:
  template <typename... Args>
  void Append(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Args>(args)...);
  }

  void Flush() {
    out_.write(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
    buffer_.clear();
  }

  std::string_view TypeName(hccl::DataType type) const { return type_names_[static_cast<size_t>(type)]; }

  void OpenEvent(char phase, std::string_view name, RankId rank, uint32_t lane) {
    if (buffer_.size() >= kFlushBytes) Flush();
    Append(R"({}{{"ph":"{}","name":"{}","pid":{},"tid":{},)", std::exchange(separator_, ",\n"), phase, name,
           rank, lane);
  }

  // Leaves the event's arguments open.
  void OpenSlice(std::string_view name, RankId rank, TrackKey track, Duration start, Duration end) {
    constexpr int64_t kMicrosecond = Duration::Microseconds(1).ps;
    const int64_t length = (end - start).ps;
    OpenEvent('X', name, rank, TakeLane(rank, track, start, end));
    Append(R"("ts":{}.{:06},"dur":{}.{:06},"args":{{)", start.ps / kMicrosecond, start.ps % kMicrosecond,
           length / kMicrosecond, length % kMicrosecond);
  }

  void Describe(std::string_view what, RankId rank, uint32_t lane, const std::string& name, uint32_t order) {
    OpenEvent('M', fmt::format("{}_name", what), rank, lane);
    Append(R"("args":{{"name":{}}}}})", JsonString(name));
    OpenEvent('M', fmt::format("{}_sort_index", what), rank, lane);
    Append(R"("args":{{"sort_index":{}}}}})", order);
  }

  Process& ProcessOf(RankId rank) {
    const auto [entry, is_new] = processes_.try_emplace(rank);
    if (is_new) Describe("process", rank, 0, fmt::format("Rank {}", rank), rank);
    return entry->second;
  }

  uint32_t TakeLane(RankId rank, TrackKey track, Duration start, Duration end) {
    std::vector<Lane>& lanes = ProcessOf(rank).tracks[track];
    auto lane = std::ranges::find_if(lanes, [start](const Lane& each) { return each.busy_until <= start; });
    if (lane == lanes.end()) {
      lane = lanes.insert(lanes.end(), {.id = next_lane_++});
      Describe("thread", rank, lane->id, TrackName(track),
               (static_cast<uint32_t>(track.kind) * hccl::kMaxRanks) + track.number);
    }
    lane->busy_until = end;
    return lane->id;
  }

  std::string TrackName(TrackKey track) const {
    const std::string stream = track.stream == 0 ? "" : fmt::format(" (stream {})", track.stream);
    if (track.kind == TrackKind::kNic) return fmt::format("NIC with rank {}", track.number);
    if (track.kind == TrackKind::kPlane) return fmt::format("Plane {}{}", track.number, stream);
    if (track.kind == TrackKind::kCompute) return "Compute" + stream;
    const bool is_named = track.number < communicator_names_.size();
    return fmt::format("Group {} Communication{}",
                       is_named ? communicator_names_[track.number] : std::to_string(track.number), stream);
  }

  std::ostream& out_;
  std::vector<std::string> communicator_names_;
  std::array<std::string, hccl::kDataTypes.size()> type_names_;
  fmt::memory_buffer buffer_;
  std::string_view separator_ = "\n";
  std::unordered_map<RankId, Process> processes_;
  // Viewers take a thread whose id is a process's for that process's main thread.
  uint32_t next_lane_ = hccl::kMaxRanks;
};

TraceWriter::TraceWriter(std::ostream& out, const std::vector<std::string>& communicator_names)
    : parts_(std::make_unique<Parts>(out, communicator_names)) {}
TraceWriter::~TraceWriter() = default;

void TraceWriter::OnCallEnd(const CallEvent& event) { parts_->WriteCall(event); }
void TraceWriter::OnTask(const TaskEvent& event) { parts_->WriteTask(event); }
void TraceWriter::Finish() { parts_->Finish(); }

}  // namespace hcclsim
