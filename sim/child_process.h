#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "sim/message.h"

namespace hcclsim::sim {

// A fork of this process that answers questions. It has its own copy of SimGrid's engine, so it can build a
// platform, and an abort inside SimGrid ends only the child. It does not outlive this object or its thread.
class ChildProcess {
 public:
  using Server = std::function<Message(Message& question)>;

  // `server` runs in the child only. Errors call the child `name`.
  explicit ChildProcess(const Server& server, std::string name = "SimGrid's process");
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Throws Unsupported with the text of what the server threw, or with the last words of a child that died.
  Message Ask(const Message& question);
  // The two halves of Ask. In between, the descriptor can be polled for the answer.
  void Put(const Message& question) const;
  Message Answer();
  int descriptor() const { return socket_.number; }

 private:
  struct Descriptor {
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    int number = -1;
  };

  int Reap();
  std::string CauseOfDeath();

  std::string name_;
  Descriptor socket_;
  Descriptor output_;  // All that the child prints.
  pid_t pid_ = -1;
};

}  // namespace hcclsim::sim
