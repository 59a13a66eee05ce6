#include "tools/study/worker_pool.h"

#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "sim/child_process.h"
#include "sim/engine.h"

namespace hcclsim {
namespace {

struct Worker {
  std::optional<sim::ChildProcess> process;
  size_t piece = 0;
};

void Collect(Worker& worker, const WorkBatch& batch) {
  sim::Message answer;
  try {
    answer = worker.process->Answer();
  } catch (const sim::Unsupported& error) {
    worker.process.reset();
    batch.failed(worker.piece, error.what());
    return;
  }
  batch.done(worker.piece, std::move(answer));
}

}  // namespace

unsigned AvailableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

unsigned WorkersOf(const Field& jobs) { return jobs ? jobs.Count(1, kMaxWorkers) : AvailableCores(); }

void RunInWorkers(unsigned workers, const WorkBatch& batch) {
  std::vector<Worker> pool(std::min<size_t>(workers, batch.size));
  std::vector<pollfd> busy(pool.size());
  size_t next = 0;
  const auto serve = [&](sim::Message& question) { return batch.work(question.Take<size_t>()); };
  const auto assign = [&](size_t slot) {
    busy[slot] = {.fd = -1};
    if (next == batch.size) return;
    Worker& worker = pool[slot];
    if (!worker.process) worker.process.emplace(serve, "the worker process");
    worker.piece = next++;
    worker.process->Put(sim::Message().Put(worker.piece));
    busy[slot] = {.fd = worker.process->descriptor(), .events = POLLIN};
  };
  for (size_t slot = 0; slot < pool.size(); ++slot) assign(slot);
  for (size_t ended = 0; ended < batch.size;) {
    if (TEMP_FAILURE_RETRY(poll(busy.data(), busy.size(), -1)) < 0)
      throw std::system_error(errno, std::generic_category(), "cannot wait for the worker processes");
    for (size_t slot = 0; slot < pool.size(); ++slot) {
      if (busy[slot].revents == 0) continue;
      Collect(pool[slot], batch);
      ++ended;
      assign(slot);
    }
  }
}

}  // namespace hcclsim
