#include "sim/simgrid_engine.h"

#include <csignal>
#include <map>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <string>
#include <utility>
#include <vector>

namespace hcclsim::sim {
namespace {

simgrid::s4u::Engine* StartEngine() {
  // Plain max-min sharing, to the picosecond.
  std::vector<std::string> words = {"hcclsim",
                                    "--log=root.thres:critical",
                                    "--cfg=network/model:CM02",
                                    "--cfg=network/crosstraffic:0",
                                    "--cfg=network/TCP-gamma:0",
                                    "--cfg=surf/precision:1e-12"};
  std::vector<char*> argv(words.size() + 1);
  for (size_t index = 0; index < words.size(); ++index) argv[index] = words[index].data();
  int argc = static_cast<int>(words.size());

  // SimGrid takes these over, and would turn Ctrl-C into a plain exit with status 1.
  std::map<int, struct sigaction> handlers;
  for (const int signal : {SIGINT, SIGSEGV, SIGBUS}) sigaction(signal, nullptr, &handlers[signal]);
  auto* engine = new simgrid::s4u::Engine(&argc, argv.data());
  for (const auto& [signal, handler] : handlers) sigaction(signal, &handler, nullptr);

  simgrid::s4u::create_empty_zone("hcclsim");  // The main loop does not start without a root zone.
  return engine;
}

}  // namespace

simgrid::s4u::Engine& SimGridEngine() {
  static simgrid::s4u::Engine* const kEngine = StartEngine();
  return *kEngine;
}

std::recursive_mutex& SimGridMutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

void AllowMorePlatforms() {
  static bool allowed = false;  // A child's child inherits it.
  if (std::exchange(allowed, true)) return;
  SimGridEngine().seal_platform();
  // SimGrid gives its models to the first zone, and then only from parent to child.
  simgrid::s4u::NetZone::on_creation_cb([](const simgrid::s4u::NetZone& created) {
    const auto* root = SimGridEngine().get_netzone_root()->get_impl();
    auto* zone = created.get_impl();
    zone->set_network_model(root->get_network_model());
    zone->set_cpu_pm_model(root->get_cpu_pm_model());
    zone->set_cpu_vm_model(root->get_cpu_vm_model());
    zone->set_disk_model(root->get_disk_model());
    zone->set_host_model(root->get_host_model());
    // The parser looks links up from the root, which takes no child in the ordinary way once it is sealed.
    const_cast<std::vector<simgrid::kernel::routing::NetZoneImpl*>&>(root->get_children()).push_back(zone);
  });
}

}  // namespace hcclsim::sim
