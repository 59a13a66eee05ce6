#include "tools/report/tuning_writer.h"

#include <fmt/format.h>

#include <ostream>
#include <sstream>

#include "tools/report/result_writer.h"
#include "tools/report/text_table.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

std::vector<std::pair<std::string, const TunedRun*>> RunsOf(const Tuning& tuning) {
  if (!tuning.errors.empty()) return {};
  if (!tuning.as_written) return {{"default", &tuning.defaults}, {"tuned", &tuning.best}};
  return {{"default", &tuning.defaults}, {"scenario", &*tuning.as_written}, {"tuned", &tuning.best}};
}

// The share of the default's time that is saved.
double GainPercent(const Tuning& tuning, const TimeSpread& time) {
  const Duration before = tuning.defaults.time.mean;
  return before == Duration{} ? 0 : (before - time.mean).InSeconds() / before.InSeconds() * 100;
}

std::vector<std::string> ExportLines(const TunedValues& values) {
  std::vector<std::string> lines;
  for (size_t index = 0; index < values.size(); ++index) {
    const std::string& value = values[index];
    const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
    lines.push_back(value.empty() ? fmt::format("unset {}", kTunedVariables[index])
                                  : fmt::format("export {}={}", kTunedVariables[index],
                                                is_number ? value : ShellWord(value)));
  }
  return lines;
}

std::string Findings(const Tuning& tuning) {
  std::ostringstream out;
  out << tuning.name << (tuning.name.empty() ? "" : ": ") << "tried "
      << Counted(tuning.settings_tried, "setting")
      << (tuning.exhaustive ? ", every combination" : ", one change at a time");
  if (tuning.settings_failed > 0) out << "; " << tuning.settings_failed << " were refused or failed";
  if (tuning.check_seeds > 0) {
    out << fmt::format("\nThe seed matters: the search used {}, and these times are from {} others.",
                       Counted(tuning.search_seeds, "seed"), tuning.check_seeds);
  }
  out << "\n\n";
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, run] : RunsOf(tuning)) {
    rows.push_back({name, run->algorithms, RoundedMicroseconds(run->time.mean),
                    tuning.check_seeds > 0 ? RoundedMicroseconds(run->time.max) : "", SizeText(run->memory)});
  }
  WriteTextTable(out,
                 {{"settings"},
                  {"algorithm"},
                  {tuning.check_seeds > 0 ? "mean (us)" : "time (us)", true},
                  {"max (us)", true},
                  {"memory per device", true}},
                 rows);
  const hccl::Bytes before = tuning.defaults.memory;
  const hccl::Bytes after = tuning.best.memory;
  out << (tuning.best.values == tuning.defaults.values
              ? "\ngain: none; nothing is clearly faster than HCCL's defaults"
              : fmt::format("\ngain: {:.1f}% of the default's time", GainPercent(tuning, tuning.best.time)))
      << "\nmemory cost: "
      << (after == before
              ? "none"
              : fmt::format("{} {} per device", SizeText(std::max(before, after) - std::min(before, after)),
                            after > before ? "more" : "less"));
  if (!tuning.steps_with_own_algorithm.empty()) {
    out << fmt::format("\nHCCL_ALGO does not reach steps that name their algorithm: {}",
                       fmt::join(tuning.steps_with_own_algorithm, ", "));
  }
  for (const auto& [op, algorithm, time] : tuning.beyond_hccl) {
    out << fmt::format("\nbeyond HCCL's variables: `algorithm: {}` for {} would gain {:.1f}% in all",
                       algorithm, op, GainPercent(tuning, time));
  }
  out << "\ntrust: " << tuning.trust.Line();
  return out.str();
}

void WriteTable(std::ostream& out, const Tuning& tuning) {
  if (!tuning.errors.empty()) return;
  std::istringstream findings(Findings(tuning));
  for (std::string line; std::getline(findings, line);) out << (line.empty() ? "#" : "# ") << line << '\n';
  out << fmt::format("{}\n", fmt::join(ExportLines(tuning.best.values), "\n"));
}

void WriteCsv(std::ostream& out, const Tuning& tuning) {
  out << fmt::format("settings,{},algorithm,time_us,max_us,gain_percent,memory_bytes\n",
                     fmt::join(kTunedVariables, ","));
  for (const auto& [name, run] : RunsOf(tuning)) {
    out << name;
    for (const std::string& value : run->values) out << ',' << CsvCell(value);
    out << fmt::format(",{},{},{},{:.2f},{}\n", CsvCell(run->algorithms), MicrosecondsText(run->time.mean),
                       MicrosecondsText(run->time.max), GainPercent(tuning, run->time), run->memory);
  }
}

std::string JsonTimes(const Tuning& tuning, const TimeSpread& time) {
  return fmt::format(R"("time_us": {}, "max_us": {}, "gain_percent": {:.2f})", MicrosecondsText(time.mean),
                     MicrosecondsText(time.max), GainPercent(tuning, time));
}

void WriteJson(std::ostream& out, const Tuning& tuning) {
  out << fmt::format(
      R"({{"format": 1, "name": {}, "settings_tried": {}, "settings_failed": {}, "exhaustive": {}, )"
      R"("search_seeds": {}, "check_seeds": {}, "steps_with_own_algorithm": [{}])",
      JsonString(tuning.name), tuning.settings_tried, tuning.settings_failed, tuning.exhaustive,
      tuning.search_seeds, tuning.check_seeds, fmt::join(tuning.steps_with_own_algorithm, ", "));
  for (const auto& [name, run] : RunsOf(tuning)) {
    std::vector<std::string> env;
    for (size_t index = 0; index < run->values.size(); ++index) {
      if (!run->values[index].empty())
        env.push_back(fmt::format(R"("{}": {})", kTunedVariables[index], JsonString(run->values[index])));
    }
    out << fmt::format(",\n \"{}\": {{\"env\": {{{}}}, \"algorithm\": {}, {}, \"memory_bytes\": {}}}", name,
                       fmt::join(env, ", "), JsonString(run->algorithms), JsonTimes(tuning, run->time),
                       run->memory);
  }
  if (tuning.errors.empty()) out << ",\n \"trust\": " << JsonString(tuning.trust.Line());
  out << ",\n \"exports\": "
      << JsonLines(tuning.errors.empty() ? ExportLines(tuning.best.values) : std::vector<std::string>(),
                   JsonString)
      << ",\n \"beyond_hccl\": "
      << JsonLines(tuning.beyond_hccl,
                   [&](const FasterAlgorithm& faster) {
                     return fmt::format(R"({{"op": "{}", "algorithm": {}, {}}})", faster.op,
                                        JsonString(faster.algorithm), JsonTimes(tuning, faster.time));
                   })
      << ",\n \"errors\": " << JsonLines(tuning.errors, FailureJson) << "}\n";
}

}  // namespace

void WriteTuning(std::ostream& out, const Tuning& tuning, Format format) {
  if (format == Format::kJson) return WriteJson(out, tuning);
  if (format == Format::kCsv) return WriteCsv(out, tuning);
  WriteTable(out, tuning);
}

}  // namespace hcclsim
