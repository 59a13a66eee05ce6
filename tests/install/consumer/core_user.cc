#include "hccl_core/config/environment.h"

int main() {
  const hccl::Settings settings =
      hccl::ParseSettings({{"HCCL_BUFFSIZE", "64"}}, hccl::DevType::DEV_TYPE_910B);
  return settings.buffer_size == 64 * hccl::kMiB ? 0 : 1;
}
