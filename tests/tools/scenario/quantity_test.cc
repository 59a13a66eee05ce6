#include "tools/scenario/quantity.h"

#include <gmock/gmock.h>

#include <random>

#include "refusal.h"

namespace hcclsim {
namespace {

using testing::HasSubstr;
template <typename Value>
using Cases = std::vector<std::pair<std::string, Value>>;

template <typename Parser>
void ExpectRefusals(Parser parse, const Cases<std::string>& cases) {
  for (const auto& each : cases)
    EXPECT_THAT(RefusalOf([&] { parse(each.first); }), HasSubstr(each.second)) << each.first;
}

TEST(Quantity, SizesAreExact) {
  for (const auto& [text, bytes] : Cases<uint64_t>{{"0", 0},
                                                   {"4096", 4096},
                                                   {"1e6", 1'000'000},
                                                   {"1_000", 1000},
                                                   {"007", 7},
                                                   {"12 bytes", 12},
                                                   {"25MB", 25'000'000},
                                                   {"1 MiB", 1U << 20U},
                                                   {"1\u00a0MiB", 1U << 20U},
                                                   {"1mib", 1U << 20U},
                                                   {"2kb", 2000},
                                                   {"8K", 8192},
                                                   {"64m", 64U << 20U},
                                                   {"1.5GiB", 3U << 29U},
                                                   {".5KiB", 512},
                                                   {"0.1GB", 100'000'000},
                                                   {"1.048576e+06", 1U << 20U},
                                                   {"64TiB", uint64_t{1} << 46U},
                                                   {"4.000000000000000000000000000000", 4}}) {
    EXPECT_EQ(ParseSize(text), bytes) << text;
  }
  ExpectRefusals(ParseSize, {{"-1", "negative"},
                             {"", "not a number"},
                             {".nan", "not a number"},
                             {"inf", "not a number"},
                             {"1.5", "whole"},
                             {"0.1KiB", "whole"},
                             {"1.00000000000000000000000000001", "whole"},
                             {"1,5MB", "comma"},
                             {"8Mb", "bits"},
                             {"1GB/s", "unknown unit"},
                             {"0x10", "unknown unit"},
                             {"65TiB", "too large"},
                             {"18446744073709551617", "too large"},
                             {"1e2000000000", "too large"}});
}

TEST(Quantity, RatesKeepBitsAndBytesApart) {
  for (const char* text : {"200Gbps", "200 gbps", "200Gb/s", "200Gbit/s", "25GB/s", "25GBps", "25 GB/S",
                           "25000MB/s", "0.2Tbps"}) {
    EXPECT_EQ(ParseRate(text).bytes_per_second, 25e9) << text;
  }
  EXPECT_EQ(ParseRate("1GiB/s").bytes_per_second, 1073741824.0);
  ExpectRefusals(ParseRate, {{"25", "no unit"},
                             {"200G", "unknown unit"},
                             {"25GB", "unknown unit"},
                             {"25gb/s", "bits or bytes"},
                             {"25GBPS", "bits or bytes"},
                             {"1e30GB/s", "too large"},
                             {"1bps", "below"},
                             {"-1Gbps", "negative"}});
}

TEST(Quantity, TimesAreInPicoseconds) {
  for (const auto& [text, picoseconds] : Cases<int64_t>{{"0us", 0},
                                                        {"3ps", 3},
                                                        {"500 ns", 500'000},
                                                        {"1µs", 1'000'000},
                                                        {"1μs", 1'000'000},
                                                        {"2.5MS", 2'500'000'000},
                                                        {"18818.48192us", 18'818'481'920},
                                                        {"2350.8102400000003us", 2'350'810'240},
                                                        {"0.0016ns", 2},
                                                        {"1836.000000000001s", 1'836'000'000'000'001},
                                                        {"2min", 120'000'000'000'000}}) {
    EXPECT_EQ(ParseTime(text).ps, picoseconds) << text;
  }
  ExpectRefusals(ParseTime,
                 {{"5", "no unit"}, {"5m", "unknown unit"}, {"-1us", "negative"}, {"1e7s", "too large"}});
}

TEST(Quantity, PlainNumbersAndPercentages) {
  EXPECT_EQ(ParseInteger("18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(ParseNumber("1.25"), 1.25);
  EXPECT_EQ(ParsePercentage("37 %"), 0.37);
  ExpectRefusals(ParseInteger,
                 {{"18446744073709551616", "too large"}, {"2.5", "whole"}, {"8K", "plain number"}});
  ExpectRefusals(ParsePercentage, {{"0.5", "no unit"}});
}

TEST(Quantity, WhatIsWrittenReadsBack) {
  EXPECT_EQ(MicrosecondsText(Duration{}), "0");
  EXPECT_EQ(MicrosecondsText(Duration::Microseconds(100)), "100");
  EXPECT_EQ(SizeText(256 * hccl::kMiB), "256 MiB");
  std::mt19937_64 random(1);
  for (unsigned i = 0; i < 1000; ++i) {
    const Duration time{static_cast<int64_t>(random() >> (3 + i % 60))};
    EXPECT_EQ(ParseTime(MicrosecondsText(time) + "us"), time);
    const uint64_t size = (random() % 4096) << (i % 34);
    EXPECT_EQ(ParseSize(SizeText(size)), size);
  }
}

}  // namespace
}  // namespace hcclsim
