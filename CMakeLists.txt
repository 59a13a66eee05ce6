cmake_minimum_required(VERSION 3.22)
project(hcclsim VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Deterministic digital twin of HCCL, the Ascend collective-communication stack")

option(HCCLSIM_CORE_ONLY "Build hccl_core and its tests alone, without the simulator" OFF)
option(HCCLSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HCCLSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/layer.cmake)

add_subdirectory(hccl_core)
if(NOT HCCLSIM_CORE_ONLY)
  add_subdirectory(sim)
  add_subdirectory(models)
  add_subdirectory(tools)
endif()

include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/debian_package.cmake)
endif()

if(HCCLSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
