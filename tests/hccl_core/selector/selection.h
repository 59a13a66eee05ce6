#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "hccl_core/communicator/communicator.h"
#include "hccl_core/config/environment.h"
#include "hccl_core/selector/selector.h"
#include "shape.h"

namespace hccl {

using hcclsim::Servers;
using hcclsim::Shape;
using Variables = std::vector<EnvironmentVariable>;

inline constexpr DevType kIdeal = DevType::DEV_TYPE_GENERIC;
inline constexpr DevType k910 = DevType::DEV_TYPE_910;
inline constexpr DevType kA2 = DevType::DEV_TYPE_910B;
inline constexpr DevType kA3 = DevType::DEV_TYPE_910_93;
inline constexpr DevType k950 = DevType::DEV_TYPE_950;

// A communicator that only plans, so that its devices need no memory.
class Selection : Dispatcher {
 public:
  Selection(DevType chip, const Shape& shape, const Variables& variables = {})
      : infos_(InfosOf(chip, shape)),
        communicator_(Pointers(), std::vector<Dispatcher*>(infos_.size(), this),
                      ParseSettings(variables, chip)) {}

  const Communicator& communicator() const { return communicator_; }
  Plan PlanOf(const Call& call) const { return SelectPlan(call, communicator_); }
  // `size` is count x element size, as in HCCL's rules.
  Plan PlanOf(Op op, Bytes size, DataType type = DataType::FP32) const {
    return PlanOf({.op = op, .data_type = type, .count = size / SizeOf(type)});
  }
  // The algorithm's name, marked if it runs on the vector cores.
  std::string NameOf(Op op, Bytes size, DataType type = DataType::FP32) const {
    const Plan plan = PlanOf(op, size, type);
    return (plan.expansion == Expansion::kAiv ? "aiv " : "") + plan.name;
  }

 private:
  static std::vector<RankInfo> InfosOf(DevType chip, const Shape& shape) {
    std::vector<RankInfo> infos;
    hcclsim::ForDevices(shape, [&](uint32_t superpod, uint32_t server, uint32_t device) {
      infos.push_back({static_cast<RankId>(infos.size()), static_cast<int32_t>(device), chip,
                       std::to_string(server), std::to_string(superpod)});
    });
    return infos;
  }
  std::vector<const RankInfo*> Pointers() const {
    std::vector<const RankInfo*> pointers(infos_.size());
    std::ranges::transform(infos_, pointers.begin(), [](const RankInfo& info) { return &info; });
    return pointers;
  }

  Address Allocate(Bytes /*size*/) override { return 0x1000; }
  void Free(Address /*address*/) override {}
  NotifyId CreateNotifies(uint32_t /*count*/) override { return 0; }
  ConnectionId Connect(Dispatcher& /*peer*/, BasePortType /*port*/, uint32_t /*count*/) override { return 0; }

  std::vector<RankInfo> infos_;
  Communicator communicator_;
};

}  // namespace hccl
