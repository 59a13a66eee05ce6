const SERIES_COLOURS = ["#2f6fde", "#e8833a", "#2a9d77", "#c2417f", "#7a5cc7", "#b39018", "#2ba3c4", "#5b6675"];

/**
 * @param {HTMLElement} parent
 * @param {Curve[]} curves
 * @param {"busbw" | "time"} measure
 */
function drawAgainstSize(parent, curves, measure) {
  const isTime = measure === "time";
  const sizes = curves.flatMap((curve) => curve.points.map((point) => Math.log2(point.bytes)));
  const times = curves.flatMap((curve) => curve.points.map((point) => point.time));
  const [least, most] = [Math.floor(Math.min(...sizes)), Math.ceil(Math.max(...sizes))];
  const margin = most - least < 2 ? 1 : 0;
  new Chart(addCanvas(parent, 280), {
    type: "scatter",
    data: {
      datasets: curves.map((curve, index) => ({
        label: shortened(curve.name, 60),
        data: curve.points.map((point) => ({x: Math.log2(point.bytes), y: point[measure]})),
        showLine: true,
        clip: 8,
        borderWidth: 2,
        pointRadius: curve.points.length > 60 ? 0 : 3,
        borderColor: SERIES_COLOURS[index % SERIES_COLOURS.length],
        backgroundColor: SERIES_COLOURS[index % SERIES_COLOURS.length],
      })),
    },
    options: {
      interaction: {mode: "nearest", intersect: false},
      scales: {
        x: {
          min: least - margin,
          max: most + margin,
          ticks: {
            stepSize: Math.ceil((most - least + 1) / 8),
            includeBounds: false,
            callback: (power) => sizeText(2 ** Number(power)),
          },
        },
        y: isTime ? {
          type: "logarithmic",
          suggestedMin: Math.min(...times) / 1.6,
          suggestedMax: Math.max(...times) * 1.6,
          title: {display: true, text: "Time of one call"},
          afterBuildTicks(scale) {
            const isRound = scale.max / scale.min > 500 ? /^1e/ : /^[125]e/;
            scale.ticks = scale.ticks.filter(({value}) => isRound.test(value.toExponential(0)));
          },
          ticks: {callback: (time) => timeText(Number(time))},
        } : {beginAtZero: true, grace: "5%", title: {display: true, text: "Bus bandwidth (GB/s)"}},
      },
      plugins: {
        legend: {position: "bottom", labels: {boxWidth: 11}},
        tooltip: {
          callbacks: {
            label({datasetIndex, dataIndex}) {
              const {name, points} = curves[datasetIndex];
              const {bytes, busbw, time, algorithm} = points[dataIndex];
              return [name, `${sizeText(bytes)} in ${timeText(time)}: ${rateText(busbw)}`, algorithm];
            },
          },
        },
      },
    },
  });
}

/** @param {Limited<Curve>} curves */
function drawBandwidth({items, total}) {
  if (total === 0) return;
  const halves = [element("div", ""), element("div", "")];
  const section = show("bandwidth", element("div", "beside", ...halves));
  // With a single size there is no curve, so the rest of the page matters more.
  if (items.every(({points}) => points.length === 1)) byId("steps").before(section);
  drawAgainstSize(halves[0], items, "busbw");
  drawAgainstSize(halves[1], items, "time");
  if (total > items.length) section.append(note(`The first ${items.length} of ${countText(total)} curves.`));
  if (items.some((curve) => curve.thinned)) section.append(note("Long curves are thinned to evenly spaced points."));
}
