#include "sim/child_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <memory>
#include <optional>
#include <system_error>

#include "sim/engine.h"
#include "sim/simgrid_engine.h"

namespace hcclsim::sim {
namespace {

constexpr int kChildSocket = 3;
constexpr size_t kMaxLastWords = 600;

struct Header {
  uint64_t size = 0;
  uint64_t is_error = 0;
};

int Checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot start a child process");
  return result;
}

// Repeats `transfer(offset)` until `size` bytes have moved. False if the other end has gone.
template <typename Transfer>
bool Move(size_t size, Transfer transfer) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(transfer(done));
    if (count <= 0) return false;
    done += static_cast<size_t>(count);
  }
  return true;
}

bool Send(int socket, const std::string& body, bool is_error) {
  const std::string bytes = Message().Put(Header{body.size(), is_error ? 1U : 0U}).bytes() + body;
  return Move(bytes.size(),
              [&](size_t done) { return send(socket, &bytes[done], bytes.size() - done, MSG_NOSIGNAL); });
}

std::optional<std::string> ReceiveBytes(int socket, size_t size) {
  std::string bytes(size, '\0');
  if (Move(size, [&](size_t done) { return recv(socket, &bytes[done], size - done, 0); })) return bytes;
  return std::nullopt;
}

// Nothing if the other end has gone. Throws the error that it sent.
std::optional<Message> Receive(int socket) {
  const std::optional<std::string> start = ReceiveBytes(socket, sizeof(Header));
  if (!start) return std::nullopt;
  const auto header = Message(*start).Take<Header>();
  std::optional<std::string> body = ReceiveBytes(socket, header.size);
  if (!body) return std::nullopt;
  if (header.is_error != 0) throw Unsupported(*body);
  return Message(std::move(*body));
}

// Leaves the child nothing of the parent's that it could hold open, flush twice or run at its end.
void CutTies(pid_t parent, int socket, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  socket = fcntl(socket, F_DUPFD, kChildSocket + 1);  // It may be a standard descriptor that was closed.
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(socket, kChildSocket);
  closefrom(kChildSocket + 1);
  std::atexit([] { _exit(1); });
}

void Serve(const ChildProcess::Server& server) {
  std::construct_at(&SimGridMutex());  // The parent's thread holds the copy, and is not here to release it.
  AllowMorePlatforms();
  while (std::optional<Message> question = Receive(kChildSocket)) {
    try {
      Send(kChildSocket, server(*question).bytes(), false);
    } catch (const std::exception& error) {
      Send(kChildSocket, error.what(), true);
    }
  }
}

}  // namespace

ChildProcess::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

ChildProcess::ChildProcess(const Server& server, std::string name) : name_(std::move(name)) {
  const std::scoped_lock lock(SimGridMutex());
  SimGridEngine();
  output_.number = Checked(memfd_create("simgrid", MFD_CLOEXEC));
  std::array<int, 2> ends{};
  Checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
  Descriptor far_end;
  socket_.number = ends[0];
  far_end.number = ends[1];
  const pid_t parent = getpid();
  pid_ = Checked(fork());
  if (pid_ != 0) return;
  CutTies(parent, far_end.number, output_.number);
  try {
    Serve(server);
  } catch (...) {
    _exit(1);  // The stack above is the parent's work.
  }
  _exit(0);
}

ChildProcess::~ChildProcess() { Reap(); }

int ChildProcess::Reap() {
  int status = 0;
  if (pid_ < 0) return status;
  kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  pid_ = -1;
  return status;
}

std::string ChildProcess::CauseOfDeath() {
  const int status = Reap();
  std::string words(kMaxLastWords, '\0');
  words.resize(
      static_cast<size_t>(std::max<ssize_t>(0, pread(output_.number, words.data(), words.size(), 0))));
  words = words.substr(0, words.find("\nBacktrace"));
  words.erase(words.find_last_not_of('\n') + 1);
  if (!words.empty()) return words;
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason";
}

Message ChildProcess::Ask(const Message& question) {
  Put(question);
  return Answer();
}

// If the child has gone, Answer says why.
void ChildProcess::Put(const Message& question) const { Send(socket_.number, question.bytes(), false); }

Message ChildProcess::Answer() {
  if (std::optional<Message> answer = Receive(socket_.number)) return std::move(*answer);
  throw Unsupported(fmt::format("{} ended: {}", name_, CauseOfDeath()));
}

}  // namespace hcclsim::sim
