#pragma once

#include <string>
#include <vector>

#include "tools/scenario/scenario.h"

namespace hcclsim {

// Gives the scenario its catalog, with what its `plugins` add.
void ReadPlugins(Scenario& scenario);

// `document` with these plug-ins too, as --plugin gives them.
Field WithPlugins(Field document, const std::vector<std::string>& paths);

// Sets what a step's `algorithm` and `in_place` say of its call. An MSCCL file joins the scenario's catalog.
void ReadAlgorithm(const Field& step, hccl::Call& call, Scenario& scenario);

}  // namespace hcclsim
