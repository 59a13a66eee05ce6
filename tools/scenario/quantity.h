#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hccl_core/types/ids.h"
#include "sim/units.h"

namespace hcclsim {

// Each takes a decimal number that is not negative (`12`, `1.5`, `1e6`, `1_000`) and its unit, with or
// without a space between, and throws an InputError that says what it expected.

uint64_t ParseInteger(std::string_view text);
double ParseNumber(std::string_view text);
// Exact: `MB` is 10^6, `MiB` and `M` are 2^20, and a bare number is bytes.
hccl::Bytes ParseSize(std::string_view text);
// `Gbps` and `Gb/s` are bits, `GB/s` and `GBps` bytes. May be zero.
Bandwidth ParseRate(std::string_view text);
// To the nearest picosecond.
Duration ParseTime(std::string_view text);
// `50%` is 0.5.
double ParsePercentage(std::string_view text);

// Exact, and in a form that the parsers read: `256 MiB`, `25 MB`, `1001 B`.
std::string SizeText(hccl::Bytes size);
// Exact, without a unit or trailing zeros: `18818.48192`.
std::string MicrosecondsText(Duration time);

}  // namespace hcclsim
