#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "hccl_core/types/ids.h"

namespace hccl {

enum class DataType : uint8_t {
  INT8,
  INT16,
  INT32,
  FP16,
  FP32,
  INT64,
  UINT64,
  UINT8,
  UINT16,
  UINT32,
  FP64,
  BFP16,
  INT128,
  BF16_SAT,
  HIF8,
  FP8E4M3,
  FP8E5M2,
  FP8E8M0,
};

enum class ReduceOp : uint8_t { SUM, PROD, MAX, MIN, EQUAL };

struct DataTypeInfo {
  std::string_view name;
  Bytes size;
};

// Indexed by DataType.
inline constexpr std::array<DataTypeInfo, 18> kDataTypes = {{
    {"int8", 1},
    {"int16", 2},
    {"int32", 4},
    {"fp16", 2},
    {"fp32", 4},
    {"int64", 8},
    {"uint64", 8},
    {"uint8", 1},
    {"uint16", 2},
    {"uint32", 4},
    {"fp64", 8},
    {"bf16", 2},
    {"int128", 16},
    {"bf16_sat", 2},
    {"hif8", 1},
    {"fp8e4m3", 1},
    {"fp8e5m2", 1},
    {"fp8e8m0", 1},
}};

// Indexed by ReduceOp.
inline constexpr std::array<std::string_view, 5> kReduceOpNames = {"sum", "prod", "max", "min", "equal"};

constexpr Bytes SizeOf(DataType type) { return kDataTypes[static_cast<size_t>(type)].size; }
constexpr std::string_view Name(DataType type) { return kDataTypes[static_cast<size_t>(type)].name; }
constexpr bool IsInteger(DataType type) { return Name(type).find("int") != std::string_view::npos; }
constexpr std::string_view Name(ReduceOp op) { return kReduceOpNames[static_cast<size_t>(op)]; }

struct alignas(2) Reduction {
  DataType type = DataType::FP32;
  ReduceOp op = ReduceOp::SUM;

  bool operator==(const Reduction&) const = default;
};

}  // namespace hccl
