#include "tools/msccl/msccl_flaws.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "models/diagnosis/wording.h"

namespace hcclsim::msccl {
namespace {

using hccl::Flaw;

// Why a step cannot run.
struct Hold {
  bool on_message = false;
  std::optional<Place> until;  // None: nothing would ever release it.
};

// Runs every block as far as it can go.
class Progress {
 public:
  explicit Progress(const File& file) : file_(file) {
    std::vector<Place> ready;
    for (Place block; block.gpu < file.gpus.size(); ++block.gpu) {
      next_.emplace_back(file.gpus[block.gpu].blocks.size());
      for (block.block = 0; block.block < next_.back().size(); ++block.block) ready.push_back(block);
    }
    const std::vector<Place> blocks = ready;
    while (!ready.empty()) {
      const Place block = ready.back();
      ready.pop_back();
      for (Place at = Current(block); !IsOver(at) && !HoldOf(at); at.step = ++next_[at.gpu][at.block]) {
        const Step& step = file[at];
        ready.insert(ready.end(), step.releases.begin(), step.releases.end());
        if (step.out.other_end) ready.push_back(*step.out.other_end);
      }
    }
    for (const Place block : blocks) {
      if (!IsOver(Current(block))) stuck_.push_back(Current(block));
    }
  }

  const std::vector<Place>& stuck() const { return stuck_; }
  // The step at which the block of `place` stands.
  Place Current(Place place) const { return {place.gpu, place.block, next_[place.gpu][place.block]}; }

  std::optional<Hold> HoldOf(Place at) const {
    const auto is_done = [&](std::optional<Place> place) { return place && *place < Current(*place); };
    const Step& step = file_[at];
    if (step.dependency && !is_done(step.released_by)) return Hold{false, step.released_by};
    if (step.type.receives && !is_done(step.in.other_end)) return Hold{true, step.in.other_end};
    return std::nullopt;
  }

 private:
  bool IsOver(Place at) const { return at.step == file_.gpus[at.gpu].blocks[at.block].steps.size(); }

  const File& file_;
  std::vector<std::vector<uint32_t>> next_;
  std::vector<Place> stuck_;
};

// Each stuck block waits for one other, so no two cycles share a block.
std::vector<Place> ShortestCycle(const Progress& progress) {
  std::vector<Place> shortest;
  std::map<Place, Place> reached_from;
  for (const Place start : progress.stuck()) {
    std::vector<Place> chain;
    Place at = start;
    for (; reached_from.emplace(at, start).second; at = progress.Current(*progress.HoldOf(at)->until))
      chain.push_back(at);
    chain.erase(chain.begin(), std::ranges::find(chain, at));
    if (!chain.empty() && (shortest.empty() || chain.size() < shortest.size())) shortest = std::move(chain);
  }
  return shortest;
}

std::string WaitText(const File& file, Place at, const Hold& hold) {
  const Step& step = file[at];
  const Block& block = file.gpus[at.gpu].blocks[at.block];
  if (hold.until)
    return fmt::format("{} waits for {}{}", file.Describe(at), hold.on_message ? "the message of " : "",
                       file.Describe(*hold.until));
  if (hold.on_message) {
    return fmt::format("{} waits for message {} from gpu {} on channel {}, which no step sends",
                       file.Describe(at), step.in.number, *block.receive, block.channel);
  }
  return fmt::format("{} waits for {}, but neither that nor a later step of its block has hasdep=\"1\"",
                     file.Describe(at), file.Describe(*step.dependency));
}

std::optional<Flaw> FindDeadlock(const File& file) {
  const Progress progress(file);
  if (progress.stuck().empty()) return std::nullopt;
  std::vector<Place> culprits = progress.stuck();
  std::erase_if(culprits, [&](Place at) { return progress.HoldOf(at)->until.has_value(); });
  const bool is_cycle = culprits.empty();
  if (is_cycle) culprits = ShortestCycle(progress);

  Flaw flaw{.kind = Flaw::Kind::kDeadlock};
  std::vector<std::string> waits;
  for (const Place at : culprits) {
    waits.push_back(WaitText(file, at, *progress.HoldOf(at)));
    flaw.ranks.push_back(at.gpu);
  }
  const size_t stuck = progress.stuck().size();
  flaw.message =
      fmt::format("{} thread {}: {}{}", stuck, stuck == 1 ? "block never finishes" : "blocks never finish",
                  is_cycle ? "wait cycle: " : "", ShortList(waits, "; "));
  return flaw;
}

// Empty if the message of this send is received as it is sent.
std::string MismatchText(const File& file, Place send) {
  const Step& step = file[send];
  const Block& block = file.gpus[send.gpu].blocks[send.block];
  if (!step.out.other_end) {
    return fmt::format("{} sends message {} to gpu {} on channel {}, which no step receives",
                       file.Describe(send), step.out.number, *block.send, block.channel);
  }
  const uint32_t expected = file[*step.out.other_end].count;
  if (expected == step.count) return "";
  return fmt::format("{} sends cnt {}, but {} receives cnt {}", file.Describe(send), step.count,
                     file.Describe(*step.out.other_end), expected);
}

std::optional<Flaw> FindMismatches(const File& file) {
  Flaw flaw{.kind = Flaw::Kind::kMismatch};
  std::vector<std::string> texts;
  for (Place at; at.gpu < file.gpus.size(); ++at.gpu) {
    for (at.block = 0; at.block < file.gpus[at.gpu].blocks.size(); ++at.block) {
      const Block& block = file.gpus[at.gpu].blocks[at.block];
      for (at.step = 0; at.step < block.steps.size(); ++at.step) {
        std::string text = file[at].type.sends ? MismatchText(file, at) : "";
        if (text.empty()) continue;
        texts.push_back(std::move(text));
        flaw.ranks.insert(flaw.ranks.end(), {at.gpu, *block.send});
      }
    }
  }
  flaw.message = ShortList(texts, "; ");
  return texts.empty() ? std::nullopt : std::optional(flaw);
}

}  // namespace

std::vector<Flaw> FindFlaws(const File& file) {
  std::vector<Flaw> flaws;
  for (const std::optional<Flaw>& flaw : {FindDeadlock(file), FindMismatches(file)}) {
    if (flaw) flaws.push_back(*flaw);
  }
  return flaws;
}

}  // namespace hcclsim::msccl
