#pragma once

// All that a plug-in needs.
#include "hccl_core/algorithms/catalog.h"
#include "hccl_core/collective/caller.h"
#include "hccl_core/instruction/ins_queue.h"
#include "hccl_core/types/errors.h"

// A plug-in holds this text, so that one for another release is known before any of its code runs.
#define HCCL_PLUGIN_MARK "hccl_core plug-in for release "
#define HCCL_RELEASE "0.1.0"

// The entry point: `HCCL_PLUGIN(catalog) { catalog.Add(MyAlgorithm()); }`
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a parameter.
#define HCCL_PLUGIN(catalog)                                                                              \
  extern "C" [[gnu::visibility("default")]] const char kHcclPluginMark[] = HCCL_PLUGIN_MARK HCCL_RELEASE; \
  extern "C" [[gnu::visibility("default")]] void HcclAddAlgorithms(hccl::Catalog& catalog)
// NOLINTEND(bugprone-macro-parentheses)
