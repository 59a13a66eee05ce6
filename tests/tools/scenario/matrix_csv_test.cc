#include "tools/scenario/matrix_csv.h"

#include <gmock/gmock.h>

#include "refusal.h"

namespace hcclsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(MatrixCsv, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "0,8,1024\n4,0,12\n16,20,0",
           "0;8;1 KiB\r\n4;0;12\r\n16;20;0\r\n;;\r\n",
           "0\t8\t1024\r4\t0\t12\r16\t20\t0\r",
           "# bytes\n0.0e+00 8.0e+00 1.024e+03\n\n4  0  12\n  16 20 0\n",
           "\"0\",\"8\",\"1024\",\n4, 0, 12,\n16,20,0,\n",
           "Layer 3\n\nfrom\\to,rank0,rank1,rank2\nrank0,0,8,1024\nrank1,4,0,12\nrank2,16,20,0\n",
           ",0,1,2\n0,0,8,1024\n1,4,0,12\n2,16,20,0\n",
           "sep=;\n;a;b;c\n;0;8;1024\n;4;0;12\n;16;20;0\n",
       }) {
    EXPECT_THAT(ParseMatrixCsv(text, "m.csv", 3), ElementsAre(0, 8, 1024, 4, 0, 12, 16, 20, 0)) << text;
  }
}

TEST(MatrixCsv, NamesTheLineAndTheCause) {
  for (const auto& each : {
           std::pair("", "m.csv:1: too few rows"),
           {"0,8\n4,0\n4,4\n", "m.csv:3: too many rows"},
           {"a,b\n0,8\n", "m.csv:1: column 1: 'a' is not a number"},
           {"0,8\n4\n", "expected 2 sizes"},
           {"0,8,8\n4,0,8\n", "m.csv:1: 3 cells"},
           {"0,8\n,4\n", "m.csv:2: column 1: the cell is empty"},
           {"0,8\n-4,0\n", "m.csv:2: column 1: '-4' is negative"},
           {"0;1.000\n4;0\n", "decimals or thousands"},
           {"0;1,5MB\n4;0\n", "decimals or thousands"},
           {"rank1,4,0\nrank0,0,8\n", "out of order"},
           {"rank1,rank0\n8,0\n0,4\n", "out of order"},
       }) {
    EXPECT_THAT(RefusalOf([&] { ParseMatrixCsv(each.first, "m.csv", 2); }), HasSubstr(each.second))
        << each.first;
  }
}

}  // namespace
}  // namespace hcclsim
