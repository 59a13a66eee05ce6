#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "program.h"
#include "tools/scenario/spelling.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

// The words of `text`, so that the tutorial may wrap long lines.
std::string Unwrapped(std::string_view text) {
  std::string words;
  for (const std::string_view line : Split(text, '\n')) {
    for (const std::string_view word : Split(line, ' ')) words += word.empty() ? "" : std::string(word) + " ";
  }
  return words;
}

// The text of each block that opens with "```language".
std::vector<std::string> Blocks(const std::string& page, const std::string& language) {
  const std::string fence = "```" + language;
  std::vector<std::string> blocks;
  for (size_t start = page.find(fence + "\n"); start != std::string::npos;
       start = page.find(fence + "\n", start)) {
    start += fence.size();
    blocks.push_back(page.substr(start, page.find("```", start) - start));
  }
  return blocks;
}

class Tutorial : public testing::Test {
 protected:
  Tutorial() { std::filesystem::copy(HCCLSIM_SOURCE_DIR "/examples", sandbox_.PathOf("")); }

  std::string OutputOf(const std::string& command) const {
    const std::string script = sandbox_.Write(
        ".command",
        fmt::format("cd \"$(dirname \"$0\")\"; exec >.said 2>&1\nPATH='{}':$PATH INCLUDE='{}'\n{}\n",
                    std::filesystem::path(HCCLSIM_PROGRAM).parent_path().string(), HCCLSIM_SOURCE_DIR,
                    command));
    EXPECT_NE(std::system(fmt::format("sh '{}'", script).c_str()), -1);
    return sandbox_.Read(".said");
  }

  Sandbox sandbox_;
  std::string page_ = ReadTextFile(HCCLSIM_SOURCE_DIR "/docs/tutorial_algorithm.md", hccl::kMiB);
};

// A line "..." stands for output that the page leaves out. A command that is shown without output has none.
TEST_F(Tutorial, CommandsSayWhatThePageShows) {
  int commands = 0;
  for (const std::string& block : Blocks(page_, "console")) {
    for (size_t start = block.find("\n$ "); start != std::string::npos; ++commands) {
      const size_t line_end = block.find('\n', start + 1);
      const std::string command = block.substr(start + 3, line_end - start - 3);
      start = block.find("\n$ ", line_end);
      std::string_view shown = std::string_view(block).substr(line_end, start - line_end);
      const std::string said = Unwrapped(OutputOf(command));
      if (shown.find("\n...") == std::string_view::npos) {
        EXPECT_EQ(said, Unwrapped(shown)) << command;
      }
      for (size_t gap = 0; gap != std::string_view::npos;
           shown.remove_prefix(std::min(gap + 4, shown.size()))) {
        gap = shown.find("\n...");
        EXPECT_THAT(said, testing::HasSubstr(Unwrapped(shown.substr(0, gap)))) << command;
      }
    }
  }
  EXPECT_GE(commands, 8);
}

TEST_F(Tutorial, ListingsAreThoseOfTheExamples) {
  const std::string examples = Unwrapped(OutputOf("cat *.cc *.xml *.yaml"));
  for (const std::string language : {"cpp", "xml", "yaml"}) {
    const std::vector<std::string> blocks = Blocks(page_, language);
    EXPECT_FALSE(blocks.empty());
    for (const std::string& block : blocks) EXPECT_THAT(examples, testing::HasSubstr(Unwrapped(block)));
  }
}

}  // namespace
}  // namespace hcclsim
