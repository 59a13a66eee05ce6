#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "program.h"
#include "tools/scenario/spelling.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

std::string SourceFile(const std::string& name) {
  return ReadTextFile(HCCLSIM_SOURCE_DIR "/" + name, hccl::kMiB);
}

std::vector<std::string> Blocks(const std::string& page, const std::string& opening) {
  std::vector<std::string> blocks;
  for (size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

// Writes the files that the page shows under their names, and runs its commands with `more` options.
void Follow(const std::string& name, const std::string& more = "") {
  const std::string page = SourceFile("docs/" + name);
  const Sandbox box;
  std::filesystem::create_directory_symlink(HCCLSIM_SOURCE_DIR "/scenarios", box.PathOf("scenarios"));
  for (const std::string& file : Blocks(page, "```yaml\n# "))
    box.Write(file.substr(0, file.find('\n')), "# " + file);
  const std::vector<std::string> scripts = Blocks(page, "```sh\n");
  EXPECT_FALSE(scripts.empty());
  for (const std::string& script : scripts) {
    for (const std::string_view line : Split(Trim(script), '\n')) {
      const ProgramOutput run = box.Shell(std::string(line) + more);
      EXPECT_EQ(run.status, 0) << line << '\n' << run.out << run.err;
    }
  }
}

TEST(CheckManual, Works) { Follow("checking.md"); }

TEST(StudyManuals, TheReferenceWorks) { Follow("studies.md"); }

TEST(StudyManuals, TheTutorialWorksOnASmallCluster) {
  Follow("tutorial_what_if.md",
         " --set servers=2 --set fabric.servers_per_leaf=1 --set workload.0.bytes=1MiB --seeds 2");
}

TEST(StudyManuals, TheRegressionPageWorks) {
  Follow("regression.md");
  EXPECT_THAT(Blocks(SourceFile("docs/regression.md"), "```cpp\n"),
              testing::ElementsAre(SourceFile("tests/tools/study/cluster_test.cc")));
}

}  // namespace
}  // namespace hcclsim
