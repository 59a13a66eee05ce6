/** @param {Limited<Step>} steps */
function drawSteps({items, total}) {
  if (total === 0) return;
  show("steps", table(items, [
    ["Step", (step) => String(step.index), "number"],
    ["Name", (step) => step.name],
    ["Op", (step) => (step.repeat > 1 ? `${step.op} ×${step.repeat}` : step.op)],
    ["Group", (step) => step.group !== "world" && step.group],
    ["Algorithm", (step) => step.algorithm !== "" && withTip(element("span", "", step.algorithm), () => step.reason)],
    ["Size", (step) => step.bytes > 0 && sizeText(step.bytes), "number"],
    ["Start", (step) => Boolean(step.start) && timeText(Number(step.start)), "number"],
    ["Time", (step) => step.time !== null && timeText(step.time), "number"],
    ["Algorithm bandwidth", (step) => step.algbw > 0 && rateText(step.algbw), "number"],
    ["Bus bandwidth", (step) => step.busbw > 0 && rateText(step.busbw), "number"],
    ["Check", (step) => step.check !== "NULL" && step.check],
    ["Critical path", (step) => step.shares.some(Boolean) && shareBar(step.shares)],
  ]));
  if (total > items.length) show("steps", note(`The ${countText(items.length)} longest of ${countText(total)} steps.`));
}

/** @param {Detail} detail */
function drawDetail({caption, steps, timeline, topology, why}) {
  if (caption) show("detail", caption);
  if (why) drawCriticalPath(why);
  if (timeline) drawTimeline(timeline, [...stepBands(steps.items), ...(why ? [pathBand(why)] : [])]);
  if (timeline && steps.total > steps.items.length) {
    show("timeline", note(`Only the ${countText(steps.items.length)} longest steps are marked above the ranks.`));
  }
  drawTopology(topology, why && why.busiest);
}

/** @param {Report} report */
function drawReport(report) {
  document.title = `${report.title} · hcclsim`;
  show("title", report.title);
  show("subtitle", report.subtitle);
  show("trust", report.trust);
  show("facts", ...report.facts.map(({name, value, unit}) => {
    const text = typeof value === "string" ? value : {time: timeText, rate: rateText, count: countText}[unit](value);
    return element("div", "", element("dt", "", name), element("dd", "", text));
  }));
  for (const {title, message} of report.errors.items) {
    show("errors", element("h3", "", title), element("pre", "", message));
  }
  const untold = report.errors.total - report.errors.items.length;
  if (untold > 0) show("errors", note(`And ${countText(untold)} more.`));

  if (report.comparison) drawComparison(report.comparison);
  drawBandwidth(report.curves);
  if (report.detail) drawDetail(report.detail);
  const steps = report.steps || (report.detail && report.detail.steps);
  if (steps) drawSteps(steps);
}

addEventListener("DOMContentLoaded", () => {
  Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, locale: "en-US"});
  Object.assign(Chart.defaults, {color: "#5b6675", borderColor: "#edf0f4"});
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  drawReport(JSON.parse(String(byId("data").textContent)));
});
