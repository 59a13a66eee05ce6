#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace hccl {

// A chip generation. GENERIC is not upstream's: it has no limits, and one kind of link between all devices.
enum class DevType : uint8_t {
  DEV_TYPE_910,
  DEV_TYPE_310P3,
  DEV_TYPE_910B,
  DEV_TYPE_910_93,
  DEV_TYPE_950,
  DEV_TYPE_GENERIC,
  DEV_TYPE_NOSOC,
};

// Indexed by DevType.
inline constexpr std::array<std::string_view, 7> kDevTypeNames = {"910", "310p3", "a2",  "a3",
                                                                  "950", "ideal", "none"};

constexpr std::string_view Name(DevType type) { return kDevTypeNames[static_cast<size_t>(type)]; }

// What expands a call into tasks and runs them (HCCL_OP_EXPANSION_MODE).
enum class Expansion : uint8_t { kHost, kAiCpu, kAiv };

// Indexed by Expansion.
inline constexpr std::array<std::string_view, 3> kExpansionNames = {"host", "ai_cpu", "aiv"};

constexpr std::string_view Name(Expansion mode) { return kExpansionNames[static_cast<size_t>(mode)]; }

}  // namespace hccl
