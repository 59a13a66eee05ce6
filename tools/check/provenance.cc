#include "tools/check/provenance.h"

#include <fmt/core.h>

#include <map>

#include "models/diagnosis/wording.h"
#include "tools/check/meaning.h"

namespace hcclsim {
namespace {

using hccl::Address;
using hccl::Bytes;
using hccl::RankId;

RankId SizeOf(const Origin& origin) { return static_cast<RankId>(origin.members.size()); }

std::string Times(uint32_t count) {
  if (count == 1) return "";
  return count == 2 ? " twice" : fmt::format(" {} times", count);
}

}  // namespace

void Provenance::Introduce(uint32_t number, const Origin& origin) {
  if (number >= origins_.size()) origins_.resize(number + 1);
  if (origins_[number].members.empty()) origins_[number] = origin;
}

Content Provenance::Input(uint32_t origin, RankId member, Bytes offset, Address address) {
  const RankId size = SizeOf(origins_[origin]);
  return {origin, member == OutputRange::kAllRanks ? multisets_.All(size) : multisets_.Only(member, size),
          offset - address};
}

Content Provenance::Reduce(const Content& target, const Content& operand, hccl::Reduction reduction,
                           Address address) {
  if (target.origin == Content::kUnwritten && operand.origin == Content::kUnwritten) return target;
  const bool belong_together = target.origin < Content::kMixture && target.origin == operand.origin &&
                               target.shift == operand.shift &&
                               reduction == origins_[target.origin].reduction &&
                               (address + target.shift) % SizeOf(reduction.type) == 0;
  if (belong_together) return {target.origin, multisets_.Sum(target.ranks, operand.ranks), target.shift};
  return {Content::kMixture, mixtures_.Add({target, operand, reduction}), 0};
}

// Of a mixture, only the reduction that first went wrong is told.
std::string Provenance::Describe(const Content& value, Address address, Bytes size,
                                 const Content& expected) const {
  if (value.origin != Content::kMixture) return DescribePure(value, address, size, expected);
  const Mixture* mixture = nullptr;
  size_t depth = 0;
  for (const Content* part = &value; part->origin == Content::kMixture; ++depth) {
    address += part->shift;
    mixture = &mixtures_[part->ranks];
    part = mixture->target.origin == Content::kMixture ? &mixture->target : &mixture->operand;
  }
  return fmt::format("the {} {} of ({}) and ({}){}", Name(mixture->reduction.type),
                     Name(mixture->reduction.op), DescribePure(mixture->target, address, size, expected),
                     DescribePure(mixture->operand, address, size, expected),
                     depth > 1 ? ", reduced with more" : "");
}

std::string Provenance::DescribePure(const Content& value, Address address, Bytes size,
                                     const Content& expected) const {
  if (value.origin == Content::kUnwritten) return "unwritten memory";
  const Origin& origin = origins_[value.origin];
  const std::vector<uint32_t> counts = multisets_.Counts(value.ranks, SizeOf(origin));
  std::map<uint32_t, std::vector<RankId>> by_count;
  uint64_t total = 0;
  for (size_t member = 0; member < counts.size(); ++member) {
    if (counts[member] > 0) by_count[counts[member]].push_back(origin.members[member]);
    total += counts[member];
  }
  std::vector<std::string> parts;
  parts.reserve(by_count.size());
  for (const auto& [count, ranks] : by_count) parts.push_back(RanksText(ranks) + Times(count));
  const Bytes offset = address + value.shift;
  return fmt::format(
      "{}{}[{}, {}) of {}{}", total > 1 ? fmt::format("the {} of ", Name(origin.reduction.op)) : "",
      origin.is_message ? "message" : "input", offset, offset + size, ShortList(parts, " and "),
      value.origin == expected.origin
          ? ""
          : fmt::format(" from another {} (step {})", origin.is_message ? "message" : "call", origin.label));
}

}  // namespace hcclsim
