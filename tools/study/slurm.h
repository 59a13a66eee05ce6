#pragma once

#include <string>
#include <vector>

#include "tools/study/sweep.h"

namespace hcclsim {

// Slurm refuses a larger array unless its MaxArraySize is raised.
inline constexpr unsigned kMaxSlurmTasks = 1000;
inline constexpr unsigned kDefaultSlurmTasks = 64;

// Shares the points among the tasks of one job array, waits for it, and takes their results from the journal.
// The nodes must see this program, the current folder and the journal's under the same names. Throws
// InputError if the job cannot be submitted.
void RunOnSlurm(Sweep& sweep, const std::vector<size_t>& points, unsigned tasks,
                const std::vector<std::string>& sbatch_options);

// What one task of that array does, with the file that RunOnSlurm left for it.
void RunSlurmTask(const std::string& job_file, unsigned task, unsigned workers);

}  // namespace hcclsim
