#include "tools/report/why_writer.h"

#include <fmt/format.h>

#include <ostream>

#include "tools/report/format.h"
#include "tools/report/text_table.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

using Row = std::vector<std::string>;

std::string Rounded(Duration time) {
  return time == Duration{} ? "" : fmt::format("{:.3f}", time.InMicroseconds());
}

double Ratio(Duration part, Duration whole) {
  return static_cast<double>(part.ps) / static_cast<double>(whole.ps);
}

void AddRows(const std::string& step, const std::string& op, const TimeSplit& split, std::vector<Row>& times,
             std::vector<Row>& culprits) {
  Row& row = times.emplace_back(Row{step, op, fmt::format("{:.3f}", split.time.InMicroseconds())});
  for (const Duration share : split.shares) row.push_back(Rounded(share));
  const Duration bound = split.bound.value_or(Duration{});
  row.push_back(Rounded(bound));
  row.push_back(bound == Duration{} ? "" : fmt::format("{:.2f}x", Ratio(split.time, bound)));
  for (const Culprit& culprit : split.culprits) {
    culprits.push_back({step, culprit.text, Rounded(culprit.cost),
                        fmt::format("{:.1f}%", 100 * Ratio(culprit.cost, split.time))});
  }
}

Row RowOf(const BusyLink& link) {
  Row flows;
  for (const CollidingFlow& flow : link.colliding) flows.push_back(fmt::format("{}>{}", flow.from, flow.to));
  return {link.name,
          link.from,
          link.cables > 1 ? std::to_string(link.cables) : "",
          fmt::format("{:.1f}%", 100 * link.load.utilisation),
          fmt::format("{:.3f}", link.load.bytes / 1e6),
          std::to_string(link.most_flows),
          fmt::format("{}", fmt::join(flows, " "))};
}

template <typename Item, typename ToJson>
std::string JsonArray(const std::vector<Item>& items, std::string_view lead, const ToJson& to_json) {
  std::string text;
  for (const Item& item : items) text += fmt::format("{}{}{}", text.empty() ? "" : ",", lead, to_json(item));
  return "[" + text + "]";
}

std::string MembersOf(const TimeSplit& split) {
  std::string text = R"("time_us": )" + MicrosecondsText(split.time);
  for (size_t share = 0; share < kShareNames.size(); ++share)
    text += fmt::format(R"(, "{}_us": {})", kShareNames[share], MicrosecondsText(split.shares[share]));
  const std::string culprits = JsonArray(split.culprits, "", [](const Culprit& culprit) {
    return fmt::format(R"({{"kind": "{}", "name": {}, "text": {}, "cost_us": {}}})",
                       kCulpritKindNames[static_cast<size_t>(culprit.kind)], JsonString(culprit.name),
                       JsonString(culprit.text), MicrosecondsText(culprit.cost));
  });
  return fmt::format(R"({}, "bound_us": {}, "culprits": {})", text,
                     split.bound ? MicrosecondsText(*split.bound) : "null", culprits);
}

std::string LinkJson(const BusyLink& link) {
  const std::string flows = JsonArray(link.colliding, "", [](const CollidingFlow& flow) {
    return fmt::format(R"({{"from": {}, "to": {}, "delay_us": {}}})", flow.from, flow.to,
                       MicrosecondsText(flow.delay));
  });
  return fmt::format(R"({{"link": {}, "from": {}, "cables": {}, "utilisation": {:.6g}, "bytes": {:.0f}, )"
                     R"("most_flows": {}, "colliding": {}}})",
                     JsonString(link.name), JsonString(link.from), link.cables, link.load.utilisation,
                     link.load.bytes, link.most_flows, flows);
}

std::string StretchJson(const PathStretch& stretch) {
  return fmt::format(R"({{"start_us": {}, "end_us": {}, "step": {}, "rank": {}, "share": "{}"}})",
                     MicrosecondsText(stretch.start), MicrosecondsText(stretch.end), stretch.step,
                     stretch.rank, kShareNames[static_cast<size_t>(stretch.share)]);
}

}  // namespace

void WriteWhyText(std::ostream& out, const Why& why, const std::vector<OpResult>& ops) {
  std::vector<Row> times;
  std::vector<Row> culprits;
  AddRows("job", "", why.job, times, culprits);
  for (size_t step = 0; step < ops.size() && ops.size() > 1; ++step)
    AddRows(std::to_string(step), ops[step].op, why.ops[step], times, culprits);
  std::vector<Column> columns = {{"step", true}, {"op"}, {"time", true}};
  for (const std::string_view share : kShareNames) columns.push_back({std::string(share), true});
  columns.insert(columns.end(), {{"bound", true}, {"time/bound", true}});
  out << "\ncritical path (us)\n";
  WriteTextTable(out, columns, times);

  out << (culprits.empty() ? "\nno fault, collision or late rank holds it up\n" : "\n");
  if (!culprits.empty())
    WriteTextTable(out, {{"step", true}, {"culprit"}, {"cost (us)", true}, {"of time", true}}, culprits);
  if (why.busiest.empty()) return;
  std::vector<Row> links;
  links.reserve(why.busiest.size());
  for (const BusyLink& link : why.busiest) links.push_back(RowOf(link));
  out << '\n';
  WriteTextTable(out,
                 {{"busiest link"},
                  {"out of"},
                  {"cables", true},
                  {"used", true},
                  {"MB", true},
                  {"flows", true},
                  {"held back"}},
                 links);
}

std::string WhyJson(const Why& why) {
  constexpr std::string_view kLine = "\n   ";
  return fmt::format("{{{},\n  \"ops\": {},\n  \"busiest_links\": {},\n  \"path\": {}}}", MembersOf(why.job),
                     JsonArray(why.ops, kLine, [](const TimeSplit& op) { return "{" + MembersOf(op) + "}"; }),
                     JsonArray(why.busiest, kLine, LinkJson), JsonArray(why.path, kLine, StretchJson));
}

}  // namespace hcclsim
