#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hccl_core/collective/call.h"
#include "hccl_core/types/data_slice.h"

// An MSCCL XML file: one collective as a static program, in chunks.
namespace hcclsim::msccl {

struct StepType {
  std::string_view name;
  bool receives = false;
  bool reads = false;  // Its src.
  bool stores = false;
  bool sends = false;
  bool reduces = false;
};

struct Chunks {
  hccl::BufferType buffer = hccl::BufferType::INPUT;
  uint32_t first = 0;
};

// Names a step.
struct Place {
  hccl::RankId gpu = 0;
  uint32_t block = 0;
  uint32_t step = 0;

  auto operator<=>(const Place&) const = default;
};

// One step's end of a message.
struct MessageEnd {
  uint32_t number = 0;  // On its connection, from 1.
  bool is_last = false;
  std::optional<Place> other_end;
};

struct Step {
  StepType type;
  Chunks source;
  Chunks target;
  uint32_t count = 0;
  std::optional<Place> dependency;
  bool publishes = false;  // hasdep
  uint32_t line = 0;

  // Connect() fills in the rest.
  std::optional<Place> released_by;  // The first step from the dependency on that publishes.
  std::vector<Place> releases;
  MessageEnd in;
  MessageEnd out;
  // Where its message lands, and from where a NIC sends it: a chunk of scratch after the file's own.
  uint64_t slot = 0;
};

struct Block {
  std::optional<hccl::RankId> send;
  std::optional<hccl::RankId> receive;
  uint32_t channel = 0;
  std::vector<Step> steps;
};

struct Gpu {
  uint32_t scratch_chunks = 0;
  std::vector<Block> blocks;
};

struct File {
  std::optional<hccl::Op> op;  // None for `custom`.
  uint32_t chunks = 0;         // In the larger user buffer.
  bool in_place = false;
  bool out_of_place = false;
  hccl::Bytes min_bytes = 0;
  hccl::Bytes max_bytes = 0;
  std::vector<Gpu> gpus;
  uint64_t scratch_chunks = 0;        // The most of any gpu, with the slots of its messages.
  std::vector<std::string> warnings;  // Each with its place.

  const Step& operator[](Place place) const { return gpus[place.gpu].blocks[place.block].steps[place.step]; }
  Step& operator[](Place place) { return gpus[place.gpu].blocks[place.block].steps[place.step]; }

  // The chunks in what Call::count counts.
  uint32_t ChunksPerCount() const;
  // "gpu 0 tb 1 step 2 (rrc i[3] -> o[4..5], line 12)"
  std::string Describe(Place place) const;
};

// Pairs sends with receives, and dependencies with the steps that release them.
void Connect(File& file);

}  // namespace hcclsim::msccl
