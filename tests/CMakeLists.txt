find_package(GTest REQUIRED)
find_package(fmt REQUIRED)
include(GoogleTest)

# Optimizing test bodies costs more build time than it saves.
add_compile_options(-O0)

# ccache takes files that use a precompiled header only on these terms.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "(^|/)ccache$" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros)
  add_compile_options(-fpch-preprocess)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC GTest::gmock GTest::gtest_main fmt::fmt)
target_precompile_headers(test_support PRIVATE <fmt/format.h> <gmock/gmock.h> <gtest/gtest.h> <filesystem>)

# One program per layer, linked against that layer alone. Each test is one ctest entry, so that they run in
# parallel and skipped ones are listed.
function(hcclsim_add_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  if(NOT sources)
    return()
  endif()
  set(target ${folder}_tests)
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${target} PRIVATE ${folder})
  target_link_libraries(${target} PRIVATE ${ARGN} test_support)
  target_precompile_headers(${target} REUSE_FROM test_support)
  gtest_discover_tests(${target} TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endfunction()

hcclsim_add_tests(hccl_core hccl_core)
if(HCCLSIM_CORE_ONLY)
  return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
hcclsim_add_tests(sim hcclsim_sim)
hcclsim_add_tests(models hcclsim_models)
hcclsim_add_tests(tools hcclsim_tools nlohmann_json::nlohmann_json pugixml::pugixml)
add_subdirectory(../examples examples)
add_dependencies(tools_tests hcclsim_cli my_ring pull_sum)
target_compile_definitions(tools_tests PRIVATE
  HCCLSIM_PROGRAM="$<TARGET_FILE:hcclsim_cli>"
  HCCLSIM_EXAMPLE_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/examples"
  HCCLSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The thousand devices of scenarios/what_if/ take too long under the sanitizers.
set(scenario_suites ${PROJECT_SOURCE_DIR}/scenarios)
if(HCCLSIM_SANITIZE)
  file(GLOB scenario_suites CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.yaml)
endif()
foreach(suite IN LISTS scenario_suites)
  get_filename_component(name ${suite} NAME_WE)
  add_test(NAME baselines.${name} COMMAND hcclsim_cli test ${suite})
endforeach()

# A sanitized library links only into sanitized programs.
if(NOT HCCLSIM_SANITIZE)
  foreach(way IN ITEMS prefix deb)
    add_test(NAME install.${way}
             COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${way} ${PROJECT_BINARY_DIR})
    # Both write the build's install manifest.
    set_tests_properties(install.${way} PROPERTIES RESOURCE_LOCK install)
  endforeach()
endif()
# Never built: it gives the linter these files' compile commands.
add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL install/consumer/core_user.cc install/consumer/twin_user.cc)
target_link_libraries(consumer_sources PRIVATE hcclsim_tools)
