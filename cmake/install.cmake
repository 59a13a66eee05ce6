include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hcclsim)

# Installs a layer and its headers as hcclsim::<name>, which is also its name for add_subdirectory users.
function(hcclsim_install_layer target name folder)
  add_library(hcclsim::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT hcclsim)
  install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hcclsim
          FILES_MATCHING PATTERN *.h PATTERN cli EXCLUDE PATTERN bench EXCLUDE)
endfunction()

hcclsim_install_layer(hccl_core hccl_core hccl_core)
foreach(name IN ITEMS plugin plugin_host)
  add_library(hcclsim::${name} ALIAS hcclsim_${name})
  set_target_properties(hcclsim_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS hcclsim_${name} EXPORT hcclsim)
endforeach()
if(NOT HCCLSIM_CORE_ONLY)
  hcclsim_install_layer(hcclsim_sim sim sim)
  hcclsim_install_layer(hcclsim_models models models)
  hcclsim_install_layer(hcclsim_tools hcclsim tools)
  install(TARGETS hcclsim_cli)
  install(DIRECTORY examples scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/hcclsim)
endif()
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

install(EXPORT hcclsim NAMESPACE hcclsim:: FILE hcclsim-targets.cmake DESTINATION ${package_dir})
configure_file(cmake/hcclsim-config.cmake.in package/hcclsim-config.cmake @ONLY)
write_basic_package_version_file(package/hcclsim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
