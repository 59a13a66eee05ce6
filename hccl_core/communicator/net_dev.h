#pragma once

#include <cstdint>
#include <memory>

#include "hccl_core/communicator/rank_info.h"
#include "hccl_core/types/errors.h"

namespace hccl {

enum class NicType : uint8_t { VNIC_TYPE, DEVICE_NIC_TYPE, HOST_NIC_TYPE };

// An opened NIC. A virtual one reaches only the devices of its own server.
struct NetDevContext {
  NicType type;
  int32_t device_phy_id;
  HcclIpAddress address;
};

// The NIC stays open until the last copy is gone.
using HcclNetDevCtx = std::shared_ptr<const NetDevContext>;

inline HcclResult HcclNetOpenDev(HcclNetDevCtx* context, NicType type, int32_t device_phy_id,
                                 int32_t /*device_logic_id*/, const HcclIpAddress& address) {
  if (context == nullptr) return HCCL_E_PTR;
  if (type == NicType::HOST_NIC_TYPE) return HCCL_E_NOT_SUPPORT;
  *context = std::make_shared<const NetDevContext>(NetDevContext{type, device_phy_id, address});
  return HCCL_SUCCESS;
}

inline void HcclNetCloseDev(HcclNetDevCtx& context) { context.reset(); }

}  // namespace hccl
