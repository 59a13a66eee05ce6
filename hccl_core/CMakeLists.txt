find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tsl-robin-map REQUIRED)

hcclsim_add_layer(hccl_core)
target_link_libraries(hccl_core
  PUBLIC tsl::robin_map
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# A plug-in is built from the headers alone, and calls the hccl_core of the program that loads it.
add_library(hcclsim_plugin INTERFACE)
target_compile_features(hcclsim_plugin INTERFACE cxx_std_20)
target_include_directories(hcclsim_plugin INTERFACE $<TARGET_PROPERTY:hccl_core,INTERFACE_INCLUDE_DIRECTORIES>)

add_library(hcclsim_plugin_host INTERFACE)
target_link_libraries(hcclsim_plugin_host INTERFACE hccl_core)
target_link_options(hcclsim_plugin_host INTERFACE
  -rdynamic LINKER:--whole-archive $<TARGET_FILE:hcclsim::hccl_core> LINKER:--no-whole-archive)
