find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)

hcclsim_add_layer(hcclsim_models)
target_link_libraries(hcclsim_models PUBLIC hccl_core hcclsim_sim PRIVATE fmt::fmt $<BUILD_INTERFACE:Eigen3::Eigen>)
