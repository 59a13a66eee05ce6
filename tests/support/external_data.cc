#include "external_data.h"

#include <cstdlib>

namespace hcclsim {

void ExternalDataTest::SetUp() {
  const char* root = std::getenv("HCCLSIM_EXTERNAL_DATA");
  if (root == nullptr || *root == '\0') GTEST_SKIP() << "HCCLSIM_EXTERNAL_DATA is not set";
  root_ = root;
  ASSERT_TRUE(std::filesystem::is_directory(root_)) << "HCCLSIM_EXTERNAL_DATA is not a folder: " << root_;
}

}  // namespace hcclsim
