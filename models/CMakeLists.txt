find_package(fmt REQUIRED)

hcclsim_add_layer(hcclsim_models)
target_link_libraries(hcclsim_models PUBLIC hccl_core hcclsim_sim PRIVATE fmt::fmt)
