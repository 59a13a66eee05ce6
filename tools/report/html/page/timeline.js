const BAND_HEIGHT = 20;
const MOST_STEP_BANDS = 4;

/**
 * Steps that overlap go on bands of their own, as far as those reach.
 * @param {Step[]} steps
 */
function stepBands(steps) {
  /** @type {Band[]} */
  const bands = [];
  for (const step of steps.filter(({time}) => time).sort((a, b) => Number(a.start) - Number(b.start))) {
    const start = Number(step.start);
    let band = bands.find(({spans}) => spans[spans.length - 1].end <= start * (1 + 1e-12));
    if (!band && bands.length < MOST_STEP_BANDS) bands.push({title: bands.length > 0 ? "" : "Steps", spans: []});
    band = band || bands[bands.length - 1];
    const text = `${step.index} ${step.name || step.op}${step.group === "world" ? "" : ` on ${step.group}`}`;
    band.spans.push({start, end: start + Number(step.time), colour: "#47566b", text, tip: `Step ${text}`});
  }
  return bands;
}

/**
 * @param {import("chart.js").Chart} chart
 * @param {Band[]} bands
 */
function paintBands({ctx: context, scales: {x}}, bands) {
  context.font = `12px ${Chart.defaults.font.family}`;
  context.textBaseline = "middle";
  bands.forEach(({title, spans}, index) => {
    const top = index * BAND_HEIGHT;
    const middle = top + BAND_HEIGHT / 2 - 1;
    context.textAlign = "right";
    context.fillStyle = "#5b6675";
    context.fillText(title, x.left - 10, middle);
    context.textAlign = "left";
    for (const {start, end, colour, text} of spans) {
      context.fillStyle = colour;
      fillSpan(context, x, start, end, top, BAND_HEIGHT - 3);
      const left = x.getPixelForValue(Math.max(start, x.min)) + 5;
      const room = x.getPixelForValue(Math.min(end, x.max)) - left;
      context.fillStyle = "#fff";
      if (room > 20 && context.measureText(text).width < room - 3) context.fillText(text, left, middle);
    }
  });
}

/**
 * @param {Timeline} timeline
 * @param {Band[]} bands what goes above the ranks
 */
function drawTimeline(timeline, bands) {
  const {ranks, ranksPerRow, end, lanes, binWidth} = timeline;
  const section = show("timeline");
  if (end === 0) return section.append(note("Nothing in this job takes any time."));
  const rows = Math.ceil(ranks / ranksPerRow);
  const activity = lanes.length > 0 ? binnedActivity(timeline) : exactActivity(timeline);
  /** @param {number} row */
  const rowName = (row) => {
    const [first, last] = [row * ranksPerRow, Math.min(ranks, (row + 1) * ranksPerRow) - 1];
    return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
  };
  const bar = section.appendChild(element("div", "bar", legend(ACTIVITIES.filter((_, index) => activity.uses(index)))));
  const top = bands.length * BAND_HEIGHT + 8;
  const rowHeight = Math.max(3, Math.min(24, Math.floor(260 / rows)));
  const rowsPerLabel = 2 ** Math.max(0, Math.ceil(Math.log2(16 / rowHeight)));
  const labelled = [...Array(rows).keys()].filter((row) => row % rowsPerLabel === 0);
  const canvas = addCanvas(section, top + rows * rowHeight + 30);

  const chart = new Chart(canvas, {
    type: "scatter",
    data: {datasets: []},
    options: {
      events: [],
      layout: {padding: {top, right: 24}, autoPadding: false},
      scales: {
        x: {
          min: 0,
          max: end,
          ticks: {maxRotation: 0, includeBounds: false, callback: (time) => timeText(Number(time), 12, end)},
        },
        y: {
          min: 0,
          max: rows,
          reverse: true,
          grid: {display: false},
          afterBuildTicks: (scale) => void (scale.ticks = labelled.map((row) => ({value: row + 0.5}))),
          afterFit: (scale) => void (scale.width = Math.max(scale.width, 88)),
          ticks: {autoSkip: false, callback: (row) => rowName(Math.floor(Number(row)))},
        },
      },
      plugins: {legend: {display: false}},
    },
    plugins: [{
      id: "activity",
      afterDatasetsDraw(drawn) {
        const {ctx: context, chartArea: area, scales: {x, y}} = drawn;
        context.save();
        paintBands(drawn, bands);
        context.beginPath();
        context.rect(area.left, area.top, area.width, area.height);
        context.clip();
        activity.paint(context, {x, y});
        context.restore();
      },
    }],
  });
  bar.append(addZoom(chart, end, Math.max(activity.narrowest, end * 1e-9)));

  withTip(canvas, ({offsetX, offsetY}) => {
    const {x, y} = chart.scales;
    const time = Number(x.getValueForPixel(offsetX));
    const row = Math.floor(Number(y.getValueForPixel(offsetY)));
    const band = bands[Math.floor(offsetY / BAND_HEIGHT)];
    if (time < x.min || time > x.max) return "";
    if (band) {
      const spans = band.spans.filter((span) => span.start <= time && time <= span.end);
      return spans.slice(0, 10).map((span) => `${span.tip}: ${timeText(span.end - span.start)}`).join("\n");
    }
    if (row < 0 || row >= rows) return "";
    return [`${rowName(row)} at ${timeText(time, 6)}`, ...activity.describe(row, time)].join("\n");
  });
  section.append(note("Drag or Ctrl+wheel to zoom, Shift+wheel to move, double-click to show all."));
  if (lanes.length === 0) return;
  const grouping = ranksPerRow > 1 ? `, ranks into rows of ${ranksPerRow}` : "";
  section.append(note(`Aggregated: time into bins of ${timeText(binWidth)}${grouping}. Paler is less busy.`));
}
