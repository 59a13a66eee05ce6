find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tsl-robin-map REQUIRED)

hcclsim_add_layer(hccl_core)
target_link_libraries(hccl_core
  PUBLIC tsl::robin_map
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
