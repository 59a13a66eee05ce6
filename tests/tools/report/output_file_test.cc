#include "tools/report/output_file.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "program.h"
#include "refusal.h"

namespace hcclsim {
namespace {

namespace fs = std::filesystem;

TEST(OutputFile, KeepsTheOldFileUntilTheCommit) {
  const Sandbox box;
  const std::string path = box.Write("out", "old");
  OutputFile(path).stream() << "half" << std::flush;
  EXPECT_EQ(box.Read("out"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(box.PathOf("")), {}), 1);
}

TEST(OutputFile, WritesThroughALinkAndKeepsThePermissions) {
  const Sandbox box;
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(box.Write("real", "old"), kPrivate);
  fs::create_symlink("real", box.PathOf("link"));
  OutputFile file(box.PathOf("link"));
  file.stream() << "new";
  file.Commit();
  EXPECT_EQ(box.Read("real"), "new");
  EXPECT_EQ(fs::status(box.PathOf("real")).permissions(), kPrivate);
}

TEST(OutputFile, ReportsWhatItCannotWrite) {
  const Sandbox box;
  EXPECT_THAT(RefusalOf([&] { const OutputFile file(box.PathOf("no/out")); }),
              testing::HasSubstr("No such file"));
  OutputFile full("/dev/full");
  full.stream() << "text";
  EXPECT_THAT(RefusalOf([&] { full.Commit(); }), testing::HasSubstr("No space left"));
}

}  // namespace
}  // namespace hcclsim
