cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(hcclsim 0.1 REQUIRED)

add_executable(core_user core_user.cc)
target_link_libraries(core_user PRIVATE hcclsim::hccl_core)

add_executable(twin_user twin_user.cc)
target_link_libraries(twin_user PRIVATE hcclsim::hcclsim hcclsim::plugin_host)
