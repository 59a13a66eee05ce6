# Makes the current folder a library. Its headers are reachable only through a link in a folder of its own,
# so including a layer that the target does not depend on fails to compile.
function(hcclsim_add_layer target)
  cmake_parse_arguments(ARG "" "" "EXCLUDE" ${ARGN})
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(include_root ${PROJECT_BINARY_DIR}/include/${target})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${folder} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  foreach(subfolder IN LISTS ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "^${subfolder}/")
  endforeach()

  add_library(${target} STATIC ${sources})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${include_root}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/hcclsim>)
endfunction()
