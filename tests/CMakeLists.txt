find_package(GTest REQUIRED)
find_package(fmt REQUIRED)

# One program per layer, linked against that layer alone.
function(hcclsim_add_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  if(NOT sources)
    return()
  endif()
  set(target ${folder}_tests)
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${target} PRIVATE ${folder})
  target_link_libraries(${target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main fmt::fmt)
  # Optimizing test bodies costs more build time than it saves.
  target_compile_options(${target} PRIVATE -O0)
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
endfunction()

hcclsim_add_tests(hccl_core hccl_core)
if(NOT HCCLSIM_CORE_ONLY)
  hcclsim_add_tests(sim hcclsim_sim)
  hcclsim_add_tests(models hcclsim_models)
endif()
