#pragma once

#include <string>

#include "tools/report/html/json_text.h"
#include "tools/scenario/scenario.h"
#include "tools/study/trial.h"
#include "tools/workload/run_scenario.h"

namespace hcclsim {

// One job, with all that a report draws of it.
struct Detail {
  Trial trial;
  JsonText topology;
  JsonText timeline = kJsonNull;  // A failed job has none.
};

// As RunScenario. The result always says why.
Detail RunInDetail(const Scenario& scenario, RunOptions options);

// `caption` says which job this is, where the report is of several.
JsonText DetailToJson(const Detail& detail, const std::string& caption);
JsonText StepsToJson(const Result& result);
// The critical path's time for each Share; empty if it is not known.
JsonText SharesToJson(const Result& result);

}  // namespace hcclsim
