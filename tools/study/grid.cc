#include "tools/study/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "tools/scenario/algorithm_reader.h"
#include "tools/scenario/quantity.h"
#include "tools/scenario/scenario_reader.h"

namespace hcclsim {
namespace {

constexpr std::string_view kSeedPath = "seed.";

// Of `key.path` or `key.path=value`.
std::string PathOf(std::string_view key) {
  std::string path = Fold(key.substr(0, key.find('='))) + '.';
  std::ranges::replace(path, '[', '.');
  std::erase(path, ']');
  return path;
}

std::string OneLine(const Field& value) {
  if (value.IsScalar()) return value.Text();
  if (!value) return "null";
  std::vector<std::string> parts;
  if (value.IsList()) {
    for (const Field& item : value.Items()) parts.push_back(OneLine(item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  for (const auto& [key, item] : value.Entries()) parts.push_back(key + ": " + OneLine(item));
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

[[noreturn]] void RefuseSize(const Field& where) {
  where.Fail(fmt::format("this takes the sweep past the limit of {} points", kMaxSweepPoints));
}

// Appends the value, or the whole numbers that `first..last` stands for.
void Expand(const Field& value, std::vector<Field>& values) {
  const std::string text = value.IsScalar() ? value.Text() : "";
  const size_t dots = text.find("..");
  if (dots == 0 || dots == std::string::npos || text.find_first_not_of("0123456789. ") != std::string::npos) {
    values.push_back(value);
    return;
  }
  const uint64_t first = value.Read([&](auto&) { return ParseInteger(text.substr(0, dots)); });
  const uint64_t last = value.Read([&](auto&) { return ParseInteger(text.substr(dots + 2)); });
  if (last < first) value.Fail("expected a range that rises, such as 1..20");
  if (last - first >= kMaxSweepPoints || values.size() > kMaxSweepPoints) RefuseSize(value);
  for (uint64_t step = 0; step <= last - first; ++step)
    values.push_back(Field::Literal(std::to_string(first + step), value.Place()));
}

}  // namespace

Grid::Grid(const GridSource& source)
    : base_(WithPlugins(ApplyOverrides(Field::Parse(source.text, source.path), source.overrides),
                        source.plugins)) {
  for (const auto& [key, values] : base_["sweep"].Entries()) AddAxis(key, values);
  for (const std::string& assignment : source.overrides)
    std::erase_if(axes_, [&](const Axis& axis) { return axis.path == PathOf(assignment); });
  for (const std::string& variation : source.variations) AddVariation(variation);
  if (axes_.empty()) {
    base_["sweep"].Fail("nothing to vary; expected values such as `sweep: {servers: [4, 8]}`, or --vary");
  }
  for (const std::string& assignment : source.overrides) {
    const std::string path = PathOf(assignment);
    if (std::ranges::any_of(
            axes_, [&](const Axis& axis) { return path != axis.path && path.starts_with(axis.path); }))
      inner_overrides_.push_back(assignment);
  }
  if (const auto seed = std::ranges::find(axes_, kSeedPath, &Axis::path); seed != axes_.end())
    std::rotate(seed, seed + 1, axes_.end());
  for (size_t index = axes_.size(); index-- > 0;) {
    axes_[index].stride = size_;
    size_ *= axes_[index].values.size();
    if (size_ > kMaxSweepPoints) RefuseSize(axes_[index].values.back());
  }

  if (const Field name = base_["name"]) name_ = name.Text();
  const Field nothing = Field::Absent("sweep");
  drops_expectation_ = base_["expect"] && std::ranges::none_of(axes_, [](const Axis& axis) {
                         return axis.path.starts_with("expect.");
                       });
  if (drops_expectation_) base_ = base_.With("expect", nothing);
  base_ = base_.With("sweep", nothing);
}

void Grid::AddVariation(const std::string& variation) {
  const std::string origin = "--vary " + Quote(variation);
  const size_t equals = variation.find('=');
  if (equals == std::string::npos) throw InputError(origin + ": expected key.path=a,b,c");
  // In one pair of brackets they are the list. Lists as values have a comma between two pairs.
  Field values = Field::ParseInline('[' + variation.substr(equals + 1) + ']', origin);
  if (values.Items().size() == 1 && values.Items()[0].IsList()) values = values.Items()[0];
  AddAxis(std::string(Trim(variation.substr(0, equals))), values);
}

void Grid::AddAxis(const std::string& key, const Field& values) {
  Axis axis{.key = key, .path = PathOf(key)};
  if (axis.path.starts_with("sweep.")) values.Fail("a sweep cannot vary itself");
  if (values.IsMap())
    values.Fail("expected a list of values; a key inside another is written as fabric.spines");
  for (const Field& value : values.OneOrMore()) Expand(value, axis.values);
  if (axis.values.empty()) values.Fail("expected a list of at least one value");
  std::set<std::string> seen;
  for (const Field& value : axis.values) {
    if (!seen.insert(OneLine(value)).second) value.Fail(Quote(OneLine(value)) + " is given twice");
  }
  if (axis.path == kSeedPath) {
    axis.key = "seed";
    for (const Field& seed : axis.values) {
      if (!seed.IsScalar() || seed.Text().find_first_of("-,") != std::string::npos)
        seed.Fail("expected seeds such as [1, 2, 3] or 1..20");
    }
  }
  if (const auto same = std::ranges::find(axes_, axis.path, &Axis::path); same != axes_.end()) {
    *same = std::move(axis);
  } else {
    axes_.push_back(std::move(axis));
  }
}

std::vector<std::string> Grid::Keys() const {
  std::vector<std::string> keys(axes_.size());
  std::ranges::transform(axes_, keys.begin(), &Axis::key);
  return keys;
}

size_t Grid::SeedCount() const { return axes_.back().path == kSeedPath ? axes_.back().values.size() : 0; }

std::vector<std::string> Grid::ValuesAt(size_t point) const {
  std::vector<std::string> values(axes_.size());
  std::ranges::transform(axes_, values.begin(), [&](const Axis& axis) { return OneLine(axis.At(point)); });
  return values;
}

Field Grid::DocumentAt(size_t point) const {
  // A whole value goes in before the keys inside it.
  std::vector<const Axis*> order(axes_.size());
  std::ranges::transform(axes_, order.begin(), [](const Axis& axis) { return &axis; });
  std::ranges::sort(order, {},
                    [](const Axis* axis) { return std::pair(std::ranges::count(axis->path, '.'), axis); });
  Field document = base_;
  for (const Axis* axis : order) document = Override(document, axis->key, axis->At(point));
  return ApplyOverrides(document, inner_overrides_);
}

}  // namespace hcclsim
