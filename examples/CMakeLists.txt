cmake_minimum_required(VERSION 3.22)
project(hcclsim_examples LANGUAGES CXX)

if(NOT TARGET hcclsim::plugin)
  find_package(hcclsim 0.1 REQUIRED)
endif()

foreach(name IN ITEMS my_ring pull_sum)
  add_library(${name} MODULE ${name}.cc)
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_link_libraries(${name} PRIVATE hcclsim::plugin)
endforeach()
