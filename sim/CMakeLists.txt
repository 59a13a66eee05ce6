find_package(PkgConfig REQUIRED)
pkg_check_modules(SimGrid REQUIRED IMPORTED_TARGET GLOBAL simgrid)
find_package(fmt REQUIRED)

hcclsim_add_layer(hcclsim_sim)
target_link_libraries(hcclsim_sim PRIVATE PkgConfig::SimGrid fmt::fmt)
