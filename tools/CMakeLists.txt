find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET GLOBAL yaml-cpp)

hcclsim_add_layer(hcclsim_tools EXCLUDE cli bench)
target_link_libraries(hcclsim_tools
  PUBLIC hcclsim_models
  PRIVATE fmt::fmt PkgConfig::YamlCpp pugixml::pugixml ${CMAKE_DL_LIBS}
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:Eigen3::Eigen>)

file(GLOB chip_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/chips/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${chip_files})
set(chip_entries "")
foreach(chip_file IN LISTS chip_files)
  get_filename_component(chip_name ${chip_file} NAME_WE)
  file(READ ${chip_file} chip_yaml)
  string(APPEND chip_entries "{\"${chip_name}\", R\"yaml(${chip_yaml})yaml\"},\n")
endforeach()
configure_file(scenario/builtin_chips.cc.in builtin_chips.cc @ONLY)
target_sources(hcclsim_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtin_chips.cc)

include(${PROJECT_SOURCE_DIR}/cmake/report_page.cmake)
hcclsim_embed_report_page(hcclsim_tools)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(hcclsim_cli ${cli_sources})
set_target_properties(hcclsim_cli PROPERTIES OUTPUT_NAME hcclsim)
target_link_libraries(hcclsim_cli PRIVATE hcclsim_tools hcclsim_plugin_host fmt::fmt CLI11::CLI11)
set_source_files_properties(cli/command_line.cc scenario/plugin_loader.cc PROPERTIES
  COMPILE_DEFINITIONS "HCCLSIM_VERSION=\"${PROJECT_VERSION}\";HCCLSIM_DESCRIPTION=\"${PROJECT_DESCRIPTION}\"")
# These hold large header libraries and no hot path, so optimizing them only costs build time.
set_source_files_properties(cli/command_line.cc report/format.cc PROPERTIES COMPILE_OPTIONS -O0)
