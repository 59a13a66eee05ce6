set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hcclsim authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Times and checks collective communication on simulated Ascend clusters.\nHolds the program, example scenarios and the C++ libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# dpkg works out what the program needs. The list is what find_package(hcclsim) looks for.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libfmt-dev, libpugixml-dev, libsimgrid-dev, libyaml-cpp-dev, pkg-config, robin-map-dev")
include(CPack)
