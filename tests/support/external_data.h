#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace hcclsim {

// The fixture of tests that read other people's files, which the repository does not hold. They are skipped
// unless HCCLSIM_EXTERNAL_DATA names the folder with those files.
class ExternalDataTest : public testing::Test {
 protected:
  void SetUp() override;
  std::filesystem::path ExternalPath(const std::filesystem::path& relative) const { return root_ / relative; }

 private:
  std::filesystem::path root_;
};

}  // namespace hcclsim
