#include "tools/report/html/curves.h"

#include <functional>

#include "models/topology/fabric_sizing.h"
#include "tools/report/format.h"

namespace hcclsim {
namespace {

constexpr size_t kMaxCurves = 8;
constexpr size_t kMaxPoints = 500;

}  // namespace

void Curves::Add(const std::string& name, const OpResult& op) {
  if (!op.time || op.algorithm_bandwidth == Bandwidth{}) return;
  if (!points_.contains(name)) names_.push_back(name);
  Point& point = points_[name][op.bytes];
  point.algorithm = point.calls == 0 || point.algorithm == op.algorithm ? op.algorithm : "several algorithms";
  point.calls += op.repeat;
  point.seconds += op.time->InSeconds();
  point.bus_bytes += op.bus_bandwidth.bytes_per_second * op.time->InSeconds();
}

JsonText Curves::CurveToJson(const std::string& name) const {
  const std::map<hccl::Bytes, Point>& points = points_.at(name);
  const uint64_t stride = DivideUp(points.size(), kMaxPoints);
  std::vector<JsonText> kept;
  size_t seen = 0;
  for (const auto& [bytes, point] : points) {
    const size_t index = seen++;
    if (index % stride != 0 && seen < points.size()) continue;
    kept.push_back(JsonObject({{"bytes", std::to_string(bytes)},
                               {"time", JsonNumber(point.seconds / point.calls * 1e6)},
                               {"busbw", JsonNumber(point.bus_bytes / point.seconds / 1e9)},
                               {"algorithm", JsonString(point.algorithm)}}));
  }
  return JsonObject({{"name", JsonString(name)},
                     {"points", JsonArray(kept, std::identity())},
                     {"thinned", stride > 1 ? "true" : "false"}});
}

JsonText Curves::ToJson() const {
  return JsonLeast(
      names_.size(), kMaxCurves, [](size_t) { return 0; },
      [this](size_t curve) { return CurveToJson(names_[curve]); });
}

}  // namespace hcclsim
