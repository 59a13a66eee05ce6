const MOST_BARS = 40;

/**
 * @param {HTMLElement} section
 * @param {string[]} keys
 * @param {Candidate[]} rows
 * @param {number} best
 */
function drawTimeBars(section, keys, rows, best) {
  const longest = Math.max(...rows.map((row) => row.p95 || row.time || 0));
  const datasets = [{
    label: rows.some((row) => row.p95) ? "Mean over seeds" : "Time",
    data: rows.map((row) => row.time),
    backgroundColor: rows.map((row) => String(row.time === best ? "#2a9d77" : "#2f6fde")),
  }];
  if (rows.some((row) => row.p95)) {
    datasets.push({label: "95th percentile", data: rows.map((row) => row.p95), backgroundColor: ["#b4c8ee"]});
  }
  section.append(legend([
    {name: datasets[0].label, colour: "#2f6fde"},
    ...datasets.slice(1).map(({label}) => ({name: label, colour: "#b4c8ee"})),
    {name: "Fastest", colour: "#2a9d77"},
  ]));
  new Chart(addCanvas(section, 44 + 24 * rows.length), {
    type: "bar",
    data: {
      labels: rows.map(({label, time}) => shortened(label || "All seeds", 64) + (time === null ? " (failed)" : "")),
      datasets,
    },
    options: {
      indexAxis: "y",
      datasets: {bar: {borderRadius: 3}},
      interaction: {mode: "index", axis: "y", intersect: false},
      scales: {
        x: {ticks: {callback: (time) => timeText(Number(time), 4, longest)}},
        y: {stacked: true, grid: {display: false}, ticks: {autoSkip: false}},
      },
      plugins: {
        legend: {display: false},
        tooltip: {
          callbacks: {
            title: ([{dataIndex}]) => keys.map((key, index) => `${key}: ${rows[dataIndex].values[index]}`),
            label: ({dataset, raw}) => `${dataset.label}: ${raw === null ? "failed" : timeText(Number(raw))}`,
          },
        },
      },
    },
  });
}

/** @param {Comparison} comparison */
function drawComparison({keys, rows: {items, total}}) {
  const section = show("comparison");
  const finished = items.filter((row) => row.time !== null).sort((a, b) => Number(a.time) - Number(b.time));
  const best = finished.length > 0 ? Number(finished[0].time) : 0;
  const charted = items.length <= MOST_BARS ? items : finished.slice(0, MOST_BARS);
  if (finished.length > 0) drawTimeBars(section, keys, charted, best);
  for (const [part, count] of [["chart", charted.length], ["table", items.length]]) {
    if (count < total) section.append(note(`The ${part} has the ${count} fastest of ${countText(total)} rows.`));
  }

  /** @type {(time: number | null) => string} */
  const optionalTime = (time) => (time === null ? "" : timeText(time));
  section.append(table(items, [
    ...keys.map((key, index) => /** @type {Column<Candidate>} */ ([key, (row) => row.values[index]])),
    ["Algorithms", (row) => row.algorithms],
    ["Time", (row) => (row.time === null ? "failed" : timeText(row.time)), "number"],
    ["Over fastest", (row) => row.time !== null && best > 0 && `${(row.time / best).toFixed(2)}×`, "number"],
    ["p95", (row) => optionalTime(row.p95), "number"],
    ["Worst", (row) => optionalTime(row.max), "number"],
    ["Switches", (row) => row.switches > 0 && countText(row.switches), "number"],
    ["Ports", (row) => row.ports > 0 && countText(row.ports), "number"],
    ["Critical path", (row) => row.shares.length > 0 && shareBar(row.shares)],
    ["Problem", (row) => row.problem, "problem"],
  ]));
}
