#include "tools/scenario/quantity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <utility>

#include "tools/scenario/input_error.h"
#include "tools/scenario/spelling.h"

namespace hcclsim {
namespace {

using Wide = unsigned __int128;

// Times the largest unit, this many digits still fit in a Wide.
constexpr size_t kExactDigits = 22;
constexpr int kLargestExponent = 100;
constexpr double kSlowestRate = 1;
constexpr double kFastestRate = 1e18;

// digits x 10^exponent, and the text after it. `digits` has no leading or trailing zeros.
struct Quantity {
  std::string_view text;
  std::string_view expected;
  std::string digits;
  int64_t exponent = 0;
  std::string_view unit;

  [[noreturn]] void Refuse(std::string_view why) const {
    throw InputError(fmt::format("{} {}; expected {}", Quote(text), why, expected));
  }
  [[noreturn]] void RefuseUnit() const {
    Refuse(unit.empty() ? "has no unit" : "has the unknown unit " + Quote(unit));
  }
};

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

// Moves the digits at the front of `rest` to `digits`, and counts them.
int64_t TakeDigits(std::string_view& rest, std::string& digits) {
  int64_t count = 0;
  for (; !rest.empty() && (IsDigit(rest[0]) || (count > 0 && rest[0] == '_')); rest.remove_prefix(1)) {
    if (rest[0] == '_') continue;
    digits += rest[0];
    ++count;
  }
  return count;
}

int TakeExponent(std::string_view& rest) {
  if (!rest.starts_with('e') && !rest.starts_with('E')) return 0;
  const std::string_view number = rest.substr(rest.substr(1).starts_with('+') ? 2 : 1);
  int exponent = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), exponent);
  if (error == std::errc()) rest = {end, rest.end()};
  return exponent;
}

Quantity Scan(std::string_view text, std::string_view expected) {
  Quantity quantity{.text = text, .expected = expected};
  std::string& digits = quantity.digits;
  std::string_view rest = Trim(text);
  if (rest.starts_with('-')) quantity.Refuse("is negative");
  if (rest.starts_with('+')) rest.remove_prefix(1);
  TakeDigits(rest, digits);
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    quantity.exponent = -TakeDigits(rest, digits);
  }
  if (digits.empty()) quantity.Refuse("is not a number");
  if (rest.starts_with(',')) quantity.Refuse("has a comma, which could mark decimals or thousands");
  quantity.exponent += TakeExponent(rest);
  // Word processors and web pages put a no-break space before the unit.
  if (constexpr std::string_view kSpace = "\u00a0"; rest.starts_with(kSpace))
    rest.remove_prefix(kSpace.size());
  quantity.unit = Trim(rest);

  digits.erase(0, digits.find_first_not_of('0'));
  for (; digits.ends_with('0'); ++quantity.exponent) digits.pop_back();
  if (digits.empty()) quantity.exponent = 0;
  const int64_t magnitude = quantity.exponent + std::ssize(digits);
  if (magnitude > kLargestExponent) quantity.Refuse("is too large");
  if (magnitude < -kLargestExponent) quantity.Refuse("is too small");
  return quantity;
}

enum class Rounding : uint8_t { kRefuse, kNearest };

uint64_t Scale(const Quantity& quantity, uint64_t unit, uint64_t limit, Rounding rounding) {
  const size_t kept = std::min(quantity.digits.size(), kExactDigits);
  bool exact = kept == quantity.digits.size();
  int64_t exponent = quantity.exponent + static_cast<int64_t>(quantity.digits.size() - kept);
  Wide value = 0;
  for (size_t i = 0; i < kept; ++i) value = (value * 10) + static_cast<Wide>(quantity.digits[i] - '0');
  value *= unit;
  for (; exponent > 0 && value <= limit; --exponent) value *= 10;
  for (; exponent < 0; ++exponent) {
    exact = exact && value % 10 == 0;
    value = (value + (exponent == -1 ? 5 : 0)) / 10;
  }
  if (value > limit) quantity.Refuse("is too large");
  if (!exact && rounding == Rounding::kRefuse) {
    quantity.Refuse(unit == 1 ? "is not a whole number" : "is not a whole number of bytes");
  }
  return static_cast<uint64_t>(value);
}

// The double nearest to the quantity x 10^shift.
double ToDouble(const Quantity& quantity, int shift = 0) {
  const std::string text = fmt::format("0{}e{}", quantity.digits, quantity.exponent + shift);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// A unit such as `MiB`, cut into its multiplier and the rest.
struct Prefixed {
  uint64_t decimal = 1;
  uint64_t binary = 1;
  bool says_binary = false;
  bool capital = false;
  std::string_view rest;

  uint64_t factor() const { return says_binary ? binary : decimal; }
};

Prefixed TakePrefix(std::string_view unit) {
  Prefixed prefixed{.rest = unit};
  const std::string lower = LowerCase(unit);
  const size_t index = std::string_view("kmgtp").find(lower[0]);
  if (index == std::string_view::npos) return prefixed;
  for (size_t i = 0; i <= index; ++i) {
    prefixed.decimal *= 1000;
    prefixed.binary *= 1024;
  }
  prefixed.capital = unit[0] != lower[0];
  prefixed.says_binary = lower[1] == 'i';
  prefixed.rest.remove_prefix(prefixed.says_binary ? 2 : 1);
  return prefixed;
}

uint64_t SizeUnit(const Quantity& quantity) {
  const Prefixed unit = TakePrefix(quantity.unit);
  if (unit.rest.empty()) return unit.binary;
  if (unit.rest == "b" && unit.capital && !unit.says_binary) quantity.Refuse("reads as bits");
  const std::string name = LowerCase(unit.rest);
  if (name != "b" && name != "byte" && name != "bytes") quantity.RefuseUnit();
  return unit.factor();
}

// In bytes per second.
double RateUnit(const Quantity& quantity) {
  const Prefixed unit = TakePrefix(quantity.unit);
  const auto factor = static_cast<double>(unit.factor());
  const std::string name = LowerCase(unit.rest);
  if (name == "bit/s" || name == "bits/s") return factor / 8;
  if (name == "byte/s" || name == "bytes/s") return factor;
  if (name != "bps" && name != "b/s") quantity.RefuseUnit();
  // Written in one case throughout, only `gbps` and `GB/S` keep their usual meaning.
  if (unit.rest == "BPS" || (unit.rest == "b/s" && !unit.capital)) quantity.Refuse("could be bits or bytes");
  return unit.rest[0] == 'B' ? factor : factor / 8;
}

uint64_t TimeUnit(const Quantity& quantity) {
  constexpr uint64_t kMicro = 1'000'000;
  constexpr uint64_t kSecond = kMicro * kMicro;
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, uint64_t>>({{"ps", 1},
                                                                                {"ns", 1000},
                                                                                {"nsec", 1000},
                                                                                {"us", kMicro},
                                                                                {"usec", kMicro},
                                                                                {"\u00b5s", kMicro},
                                                                                {"\u03bcs", kMicro},
                                                                                {"ms", 1000 * kMicro},
                                                                                {"msec", 1000 * kMicro},
                                                                                {"s", kSecond},
                                                                                {"sec", kSecond},
                                                                                {"min", 60 * kSecond},
                                                                                {"h", 3600 * kSecond}});
  const std::string name = LowerCase(quantity.unit);
  for (const auto& [unit, picoseconds] : kUnits) {
    if (unit == name) return picoseconds;
  }
  quantity.RefuseUnit();
}

Quantity ScanBare(std::string_view text, std::string_view expected) {
  Quantity quantity = Scan(text, expected);
  if (!quantity.unit.empty()) quantity.Refuse("is not a plain number");
  return quantity;
}

}  // namespace

uint64_t ParseInteger(std::string_view text) {
  return Scale(ScanBare(text, "a whole number"), 1, std::numeric_limits<uint64_t>::max(), Rounding::kRefuse);
}

double ParseNumber(std::string_view text) { return ToDouble(ScanBare(text, "a number such as 1.5")); }

hccl::Bytes ParseSize(std::string_view text) {
  const Quantity quantity = Scan(text, "a size such as 4096, 25MB or 256MiB, up to 64TiB");
  return Scale(quantity, SizeUnit(quantity), hccl::kMaxBufferBytes, Rounding::kRefuse);
}

Bandwidth ParseRate(std::string_view text) {
  const Quantity quantity = Scan(text, "a rate such as 200Gbps (bits) or 25GB/s (bytes)");
  // Scaling the digits first keeps a rate such as 18.3GB/s exact.
  const double rate = ToDouble(quantity, 9) * RateUnit(quantity) / 1e9;
  if (rate > kFastestRate) quantity.Refuse("is too large");
  if (rate != 0 && rate < kSlowestRate) quantity.Refuse("is below one byte per second");
  return {rate};
}

Duration ParseTime(std::string_view text) {
  const Quantity quantity = Scan(text, "a time such as 500ns, 1us, 2.5ms or 3s, up to 53 days");
  constexpr auto kLongest = static_cast<uint64_t>(Duration::Never().ps - 1);
  return {static_cast<int64_t>(Scale(quantity, TimeUnit(quantity), kLongest, Rounding::kNearest))};
}

double ParsePercentage(std::string_view text) {
  const Quantity quantity = Scan(text, "a percentage such as 2%");
  if (quantity.unit != "%") quantity.RefuseUnit();
  return ToDouble(quantity, -2);
}

std::string SizeText(hccl::Bytes size) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, hccl::Bytes>>({{"GiB", hccl::kGiB},
                                                                                   {"GB", 1'000'000'000},
                                                                                   {"MiB", hccl::kMiB},
                                                                                   {"MB", 1'000'000},
                                                                                   {"KiB", hccl::kKiB}});
  for (const auto& [name, unit] : kUnits) {
    if (size != 0 && size % unit == 0) return fmt::format("{} {}", size / unit, name);
  }
  return fmt::format("{} B", size);
}

std::string MicrosecondsText(Duration time) {
  constexpr int64_t kPicoseconds = Duration::Microseconds(1).ps;
  std::string text = fmt::format("{}.{:06}", time.ps / kPicoseconds, time.ps % kPicoseconds);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace hcclsim
