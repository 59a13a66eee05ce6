#include "tools/report/suite_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "tools/report/result_writer.h"
#include "tools/report/text_table.h"

namespace hcclsim {
namespace {

std::string_view Name(Verdict verdict) { return kVerdictNames[static_cast<size_t>(verdict)]; }

auto CountOf(const std::vector<SuiteCase>& cases, Verdict verdict) {
  return std::ranges::count(cases, verdict, &SuiteCase::verdict);
}

std::vector<std::string> Details(const SuiteCase& one) {
  std::vector<std::string> lines(one.drift.size());
  std::ranges::transform(one.drift, lines.begin(), &Drift::message);
  for (const Failure& error : one.errors) lines.push_back(Title(error) + ": " + error.message);
  if (!one.remark.empty()) lines.push_back(one.remark);
  return lines;
}

void WriteTable(std::ostream& out, const std::vector<SuiteCase>& cases) {
  for (const SuiteCase& one : cases) {
    out << fmt::format("{:<8} {}", Name(one.verdict), one.file);
    if (one.verdict == Verdict::kSkipped) {
      out << " (" << one.remark << ")\n";
      continue;
    }
    out << (one.time ? fmt::format(" ({} us)\n", RoundedMicroseconds(one.time)) : "\n");
    for (const std::string& line : Details(one)) out << "           " << line << '\n';
  }
  std::vector<std::string> counts;
  for (size_t index = 0; index < kVerdictNames.size(); ++index) {
    const auto count = CountOf(cases, static_cast<Verdict>(index));
    if (count > 0) counts.push_back(fmt::format("{} {}", count, kVerdictNames[index]));
  }
  out << fmt::format("\n{}\n", fmt::join(counts, ", "));
}

void WriteCsv(std::ostream& out, const std::vector<SuiteCase>& cases) {
  out << "file,verdict,time_us,details\n";
  for (const SuiteCase& one : cases) {
    out << fmt::format("{},{},{},{}\n", CsvCell(one.file), Name(one.verdict),
                       one.time ? TimeJson(one.time) : "",
                       CsvCell(fmt::format("{}", fmt::join(Details(one), "\n"))));
  }
}

std::string DriftJson(const Drift& drift) {
  return fmt::format(
      R"({{"step": {}, "op": {}, "baseline_us": {}, "time_us": {}, "baseline_algorithm": {}, "algorithm": {}, )"
      R"("fails": {}, "message": {}}})",
      drift.step ? std::to_string(*drift.step) : "null", JsonString(drift.op), TimeJson(drift.time_before),
      TimeJson(drift.time), JsonString(drift.algorithm_before), JsonString(drift.algorithm), drift.fails,
      JsonString(drift.message));
}

void WriteJson(std::ostream& out, const std::vector<SuiteCase>& cases) {
  out << R"({"format": 1)";
  for (size_t index = 0; index < kVerdictNames.size(); ++index)
    out << fmt::format(R"(, "{}": {})", kVerdictNames[index], CountOf(cases, static_cast<Verdict>(index)));
  out << ",\n \"cases\": " << JsonLines(cases, [](const SuiteCase& one) {
    return fmt::format(
        R"({{"file": {}, "verdict": "{}", "time_us": {}, "remark": {}, "drift": {}, "errors": {}}})",
        JsonString(one.file), Name(one.verdict), TimeJson(one.time), JsonString(one.remark),
        JsonLines(one.drift, DriftJson), JsonLines(one.errors, FailureJson));
  }) << "}\n";
}

}  // namespace

void WriteSuite(std::ostream& out, const std::vector<SuiteCase>& cases, Format format) {
  if (format == Format::kJson) return WriteJson(out, cases);
  if (format == Format::kCsv) return WriteCsv(out, cases);
  WriteTable(out, cases);
}

void WriteJUnit(std::ostream& out, std::string_view suite, const std::vector<SuiteCase>& cases) {
  // Indexed by Verdict.
  constexpr std::array<std::string_view, 5> kElements = {"", "", "skipped", "failure", "error"};
  const std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="{}")", cases.size(),
                                         CountOf(cases, Verdict::kFailed), CountOf(cases, Verdict::kError));
  out << fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
      "  <testsuite name=\"{1}\" {0} skipped=\"{2}\" time=\"0\">\n",
      counts, XmlText(suite), CountOf(cases, Verdict::kSkipped));
  for (const SuiteCase& one : cases) {
    out << fmt::format(R"(    <testcase classname="{}" name="{}" time="0">)", XmlText(suite),
                       XmlText(one.file));
    std::vector<std::string> lines = Details(one);
    std::ranges::transform(lines, lines.begin(), XmlText);
    if (const std::string_view element = kElements[static_cast<size_t>(one.verdict)]; !element.empty()) {
      out << fmt::format("<{0} message=\"{1}\">{2}</{0}>", element, lines.front(), fmt::join(lines, "\n"));
    } else if (!lines.empty()) {
      out << fmt::format("<system-out>{}</system-out>", fmt::join(lines, "\n"));
    }
    out << "</testcase>\n";
  }
  out << "  </testsuite>\n</testsuites>\n";
}

}  // namespace hcclsim
