#pragma once

#include <cstdint>
#include <vector>

namespace hcclsim {

// Device counts by server, by superpod.
using Shape = std::vector<std::vector<uint32_t>>;

inline Shape Servers(size_t count, uint32_t devices, size_t superpods = 1) {
  return {superpods, std::vector<uint32_t>(count, devices)};
}

// Calls visit(superpod, server, device) in rank order.
template <typename Visit>
void ForDevices(const Shape& shape, Visit visit) {
  uint32_t server = 0;
  for (uint32_t superpod = 0; superpod < shape.size(); ++superpod) {
    for (const uint32_t devices : shape[superpod]) {
      for (uint32_t device = 0; device < devices; ++device) visit(superpod, server, device);
      ++server;
    }
  }
}

}  // namespace hcclsim
