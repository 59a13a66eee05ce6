#include <iostream>
#include <optional>

#include "tools/calibration/calibration_report.h"
#include "tools/calibration/error_plot.h"
#include "tools/calibration/profile_writer.h"
#include "tools/cli/commands.h"
#include "tools/report/output_file.h"
#include "tools/scenario/chip_reader.h"
#include "tools/study/worker_pool.h"

namespace hcclsim {
namespace {

std::vector<Field> EveryUse(const Arguments& arguments, const std::string& flag) {
  std::vector<Field> uses;
  for (const std::string& text : arguments.All(flag)) uses.push_back(Field::Literal(text, flag));
  return uses;
}

StatedConditions ReadConditionFlags(const Arguments& arguments) {
  StatedConditions flags;
  for (const auto& [flag, key] : {std::pair("--op", "collective"),
                                  {"--ranks", "ranks"},
                                  {"--servers", "servers"},
                                  {"--dtype", "dtype"}})
    flags.Set(key, arguments[flag]);
  if (arguments["--device-time"]) flags.Set("device_time", Field::Literal("true", "--device-time"));
  for (const Field& assignment : EveryUse(arguments, "--env")) flags.Assign(assignment);
  return flags;
}

CalibrationOptions ReadCalibrationOptions(const Arguments& arguments) {
  const bool score_only = static_cast<bool>(arguments["--score"]);
  for (const char* flag : {"--output", "--name", "--source", "--fix", "--only"}) {
    if (score_only && arguments[flag]) arguments[flag].Fail("--score fits nothing; expected one of the two");
  }
  const Field jobs = arguments["--jobs"];
  return {.score_only = score_only,
          .cross_validate = !arguments["--no-cross-validation"],
          .workers = jobs ? jobs.Count(1, kMaxWorkers) : AvailableCores(),
          .fix = EveryUse(arguments, "--fix"),
          .only = EveryUse(arguments, "--only"),
          .source = arguments["--source"] ? arguments["--source"].Text() : ""};
}

ExitStatus RunCalibration(const Arguments& arguments) {
  const auto format = arguments["--format"].Choice<Format>(kFormatNames);
  const CalibrationOptions options = ReadCalibrationOptions(arguments);
  const Field chip = arguments["--chip"];
  Evidence evidence = ReadEvidence(arguments.All("FILES"), ReadConditionFlags(arguments), ReadChip(chip));
  if (arguments["--plot"] && evidence.measurements.empty())
    arguments["--plot"].Fail("there are no timings to plot; expected a log or a table");
  std::optional<OutputFile> profile;
  std::optional<OutputFile> plot;
  if (const Field path = arguments["--output"]) profile.emplace(path.Path());
  if (const Field path = arguments["--plot"]) plot.emplace(path.Path());

  Calibration calibration = Calibrate(chip, std::move(evidence), options);
  if (const Field name = arguments["--name"]) {
    calibration.chip.name = name.Text();
    calibration.record.aliases.clear();
  }
  if (profile) WriteProfile(profile->stream(), calibration.chip, calibration.record);
  if (plot) WriteErrorPlot(plot->stream(), calibration);
  if (profile) profile->Commit();
  if (plot) plot->Commit();

  if (!profile && !options.score_only)
    calibration.notes.emplace_back("the fitted profile is not saved; -o FILE writes it");
  for (const std::string& note : calibration.notes) std::cerr << "hcclsim: note: " << note << '\n';
  WriteCalibration(std::cout, calibration, format);
  for (const std::string& warning : calibration.warnings)
    std::cerr << "hcclsim: warning: " << warning << '\n';
  return ExitStatus::kSuccess;
}

Option Repeatable(Option option) {
  option.repeats = true;
  return option;
}

}  // namespace

Command CalibrateCommand() {
  return {.name = "calibrate",
          .summary = "Fit a chip profile to measurements, or score one",
          .options = {{.names = "FILES",
                       .help = "Logs of hccl_test or nccl-tests, CSV tables, or a profiler's JSON",
                       .required = true,
                       .repeats = true},
                      {.names = "--chip",
                       .value = "CHIP",
                       .help = "The profile to start from: a name such as a2, or a file",
                       .required = true},
                      {"-o,--output", "FILE", "Write the fitted profile"},
                      {"--score", "", "Only compare the profile with the measurements"},
                      {"--op", "OP", "The collective, where a file does not say"},
                      {"--ranks", "N", "The ranks, where a file does not say"},
                      {"--servers", "N",
                       "The servers, where a file does not say (default: as few as hold the ranks)"},
                      {"--dtype", "TYPE", "The data type, where a file does not say (default: fp32)"},
                      {"--device-time", "", "The timings leave out the host, as with hccl_test -t 1"},
                      Repeatable({"--env", "NAME=VALUE", "An HCCL variable that was set for the timings"}),
                      Repeatable({"--fix", "KEY", "Hold a number, or a section such as nic"}),
                      Repeatable({"--only", "KEY", "Hold all numbers but these"}),
                      {"--no-cross-validation", "", "Fit once, which is about three times as fast"},
                      {"--name", "NAME", "The fitted profile's name (default: that of --chip)"},
                      {"--source", "TEXT", "What the profile calls the timings (default: the files' names)"},
                      {"--plot", "FILE.svg", "Draw the error by size"},
                      {"-j,--jobs", "N", "Worker processes (default: one for each core)"},
                      FormatOption()},
          .run = RunCalibration};
}

}  // namespace hcclsim
