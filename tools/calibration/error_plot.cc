#include "tools/calibration/error_plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ostream>

#include "tools/calibration/fitter.h"
#include "tools/scenario/quantity.h"

namespace hcclsim {
namespace {

// In pixels. A panel's origin is the top left corner of its frame.
constexpr int kFrameWidth = 340;
constexpr int kFrameHeight = 160;
constexpr int kPanelWidth = 410;
constexpr int kPanelHeight = 210;
constexpr int kLeftMargin = 50;
constexpr int kTopMargin = 66;
constexpr int kLegendEntryWidth = 90;
constexpr double kMostError = 0.6;
// Okabe and Ito's, which stay apart for the colour-blind.
constexpr auto kColors = std::to_array<std::string_view>(
    {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000"});

// Sizes with their errors.
using Curve = std::multimap<hccl::Bytes, double>;

class Plot {
 public:
  Plot(std::ostream& out, const Calibration& calibration) : out_(out) {
    const std::vector<double>& times = calibration.after.empty() ? calibration.before : calibration.after;
    for (size_t i = 0; const Measurement& each : calibration.measurements) {
      for (const double time : each.times_us)
        curves_[each.conditions.op][each.conditions.ranks].emplace(each.bytes, (times[i] / time) - 1);
      colors_[each.conditions.ranks];
      sizes_.Include(each.bytes);
      ++i;
    }
    for (size_t i = 0; auto& entry : colors_) entry.second = kColors[i++ % kColors.size()];
  }

  void Write() {
    const size_t height = kTopMargin - 20 + ((curves_.size() + 1) / 2 * kPanelHeight);
    out_ << fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
        R"(font-family="sans-serif" font-size="11">)"
        "\n"
        R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
        "\n",
        2 * kPanelWidth, height);
    Text(kLeftMargin, 16, "start",
         "Simulated time over measured, by size. Shaded: within 15%, and within 5% from 16 MiB. "
         "Larger errors than 60% lie on the frame.");
    for (int x = kLeftMargin; const auto& [ranks, color] : colors_) {
      out_ << fmt::format(R"(<path d="M{} 31h16" stroke="{}" stroke-width="3"/>)", x, color);
      Text(x + 20, 35, "start", fmt::format("{} ranks", ranks));
      x += kLegendEntryWidth;
    }
    for (int panel = 0; const auto& [op, curves] : curves_) {
      out_ << fmt::format("<g transform=\"translate({} {})\">\n", kLeftMargin + (panel % 2 * kPanelWidth),
                          kTopMargin + (panel / 2 * kPanelHeight));
      Text(0, -6, "start", Name(op));
      WriteAxes();
      for (const auto& [ranks, curve] : curves) WriteCurve(curve, colors_[ranks]);
      out_ << "</g>\n";
      ++panel;
    }
    out_ << "</svg>\n";
  }

 private:
  // The axis runs from half the least size to twice the greatest.
  double X(hccl::Bytes size) const {
    const double share = (std::log2(size) - std::log2(sizes_.least) + 1) /
                         (std::log2(sizes_.most) - std::log2(sizes_.least) + 2);
    return std::clamp(share, 0.0, 1.0) * kFrameWidth;
  }
  static double Y(double error) { return (1 - std::clamp(error / kMostError, -1.0, 1.0)) * kFrameHeight / 2; }

  void Text(double x, double y, std::string_view anchor, std::string_view text) {
    out_ << fmt::format("<text x=\"{:.0f}\" y=\"{:.0f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor, text);
  }

  void WriteAxes() {
    for (const auto& [x, error, color] :
         {std::tuple(0.0, 0.15, "#eee"), std::tuple(X(kLargeMessage), 0.05, "#d8d8d8")})
      out_ << fmt::format(R"(<path d="M{0:.0f} {1:.0f}H{2}V{3:.0f}H{0:.0f}z" fill="{4}"/>)", x, Y(error),
                          kFrameWidth, Y(-error), color);
    std::string lines = fmt::format("M0 0H{0}V{1}H0zM0 {2}H{0}", kFrameWidth, kFrameHeight, kFrameHeight / 2);
    for (int percent = -60; percent <= 60; percent += 30)
      Text(-5, Y(percent / 100.0) + 4, "end", percent == 0 ? "0" : fmt::format("{:+}%", percent));
    const unsigned doublings = sizes_.most / sizes_.least >= 256 ? 4 : 2;
    for (hccl::Bytes size = 1; size <= 2 * sizes_.most; size <<= doublings) {
      if (2 * size < sizes_.least) continue;
      lines += fmt::format("M{:.0f} {}v4", X(size), kFrameHeight);
      Text(X(size), kFrameHeight + 16, "middle", SizeText(size));
    }
    out_ << fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"#888\"/>\n", lines);
  }

  void WriteCurve(const Curve& curve, std::string_view color) {
    std::string line;
    std::string dots;
    for (const auto& [size, error] : curve) {
      const std::string point = fmt::format("{:.0f} {:.0f}", X(size), Y(error));
      line += (line.empty() ? "M" : " ") + point;
      dots += "M" + point + "h0";
    }
    out_
        << fmt::format(
               R"(<g fill="none" stroke="{}" stroke-linecap="round"><path d="{}"/><path d="{}" stroke-width="3"/></g>)",
               color, line, dots)
        << '\n';
  }

  std::ostream& out_;
  std::map<hccl::Op, std::map<uint32_t, Curve>> curves_;
  std::map<uint32_t, std::string_view> colors_;  // By rank count.
  Extent sizes_;
};

}  // namespace

void WriteErrorPlot(std::ostream& out, const Calibration& calibration) { Plot(out, calibration).Write(); }

}  // namespace hcclsim
