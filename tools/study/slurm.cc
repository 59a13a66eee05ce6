#include "tools/study/slurm.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "tools/report/format.h"
#include "tools/report/output_file.h"
#include "tools/scenario/text_file.h"
#include "tools/study/fingerprint.h"

namespace hcclsim {
namespace {

namespace fs = std::filesystem;

constexpr hccl::Bytes kMaxJobBytes = 64 * hccl::kMiB;

// The job's file starts with this. It holds the user's text, so none of that passes through a shell.
struct JobHeader {
  uint64_t program = 0;
  uint64_t attempt = 0;
  uint64_t tasks = 0;
  uint64_t network = 0;
};

std::string DescribeJob(const Sweep& sweep, const JobHeader& header, const std::vector<size_t>& points) {
  const GridSource& source = sweep.source();
  sim::Message job;
  job.Put(header).PutText(source.path).PutText(source.text);
  for (const auto* list : {&source.overrides, &source.variations, &source.plugins}) {
    job.Put(list->size());
    for (const std::string& text : *list) job.PutText(text);
  }
  for (const size_t point : points) job.Put(point);
  return job.bytes();
}

std::string Script(const fs::path& job_file) {
  return fmt::format(
      "#!/bin/sh\ncd {} &&\n"
      "  exec {} sweep {} --slurm-task \"$SLURM_ARRAY_TASK_ID\" --jobs \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
      ShellWord(fs::current_path().string()), ShellWord(fs::read_symlink("/proc/self/exe").string()),
      ShellWord(job_file.string()));
}

// Slurm reads a % in any part of the path as a field, and cannot be given a backslash at all.
std::string LogPattern(const fs::path& folder) {
  std::string pattern;
  for (const char letter : folder.string()) pattern.append(letter == '%' ? 2 : 1, letter);
  return pattern.find('\\') == std::string::npos ? pattern + "/task-%a.log" : "/dev/null";
}

void Save(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.stream() << text;
  file.Commit();
}

// Runs the command with its output in `output`. True if it succeeded.
bool Call(std::vector<std::string> words, const fs::path& output) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0666);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw InputError("--slurm: cannot run sbatch: " + std::generic_category().message(error));
  int status = -1;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status == 0;
}

}  // namespace

void RunOnSlurm(Sweep& sweep, const std::vector<size_t>& points, unsigned tasks,
                const std::vector<std::string>& sbatch_options) {
  if (points.empty()) return;
  const JobHeader header{.program = sweep.journal().program(),
                         .attempt = UniqueNumber(),
                         .tasks = std::min<uint64_t>(tasks, points.size()),
                         .network = static_cast<uint64_t>(sweep.network())};
  const fs::path folder =
      fs::absolute(sweep.journal().folder()) / fmt::format("slurm-{:016x}", header.attempt);
  fs::create_directory(folder);
  Save(folder / "job", DescribeJob(sweep, header, points));
  Save(folder / "task.sh", Script(folder / "job"));

  std::vector<std::string> words = {"sbatch", "--job-name=hcclsim-sweep", "--output=" + LogPattern(folder)};
  words.insert(words.end(), sbatch_options.begin(), sbatch_options.end());
  words.insert(words.end(), {"--wait", "--parsable", fmt::format("--array=0-{}", header.tasks - 1),
                             (folder / "task.sh").string()});
  const bool succeeded = Call(words, folder / "job-id");
  const std::string id(Trim(ReadTextFile(folder / "job-id", kMaxJobBytes)));
  if (!succeeded && id.empty()) {
    fs::remove_all(folder);
    throw InputError("--slurm: sbatch did not take the job");
  }

  const std::vector<size_t> missing = sweep.Resume(header.attempt);
  for (const size_t point : missing)
    sweep.Lose(point, fmt::format("Slurm job {} left no result; its logs are in {}", id, folder.string()));
  std::error_code still_open;  // On a network file system. It then stays, which does no harm.
  if (missing.empty()) fs::remove_all(folder, still_open);
}

void RunSlurmTask(const std::string& job_file, unsigned task, unsigned workers) {
  sim::Message job(ReadTextFile(job_file, kMaxJobBytes));
  const auto header = job.Take<JobHeader>();
  if (header.program != HashProgram())
    throw InputError(job_file +
                     ": not a job of this program; it or SimGrid differs from what submitted the job");
  GridSource source{.path = std::string(job.TakeText()), .text = std::string(job.TakeText())};
  for (auto* list : {&source.overrides, &source.variations, &source.plugins}) {
    list->resize(job.Take<size_t>());
    for (std::string& text : *list) text = job.TakeText();
  }
  std::vector<size_t> share;
  for (size_t turn = 0; !job.AtEnd(); ++turn) {
    if (const auto point = job.Take<size_t>(); turn % header.tasks == task) share.push_back(point);
  }
  Journal journal(fs::path(job_file).parent_path().parent_path(), false);
  Sweep(std::move(source), static_cast<NetworkKind>(header.network), journal)
      .Run(share, workers, header.attempt);
}

}  // namespace hcclsim
