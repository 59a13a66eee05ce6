// Indexed by Timeline::Activity.
const ACTIVITIES = [
  {name: "Waiting in a call", colour: "#dde3ec"},
  {name: "Compute", colour: "#2a9d77"},
  {name: "Local copy or reduce", colour: "#a98be0"},
  {name: "SDMA transfer", colour: "#2f6fde"},
  {name: "NIC transfer", colour: "#e8833a"},
];

/**
 * Every task of a small job.
 * @param {Timeline} timeline
 * @returns {Activity}
 */
function exactActivity({slices}) {
  const ordered = [...slices].sort((a, b) => a[1] - b[1]);
  const uses = (/** @type {number} */ activity) => slices.some((slice) => slice[1] === activity);
  // Of a row's height. What is painted later is thinner, so that what goes on beside it still shows.
  const shares = [0.86, 0.86, 0.86, 0.66, uses(3) ? 0.42 : 0.66];
  return {
    narrowest: 1e-3,
    uses,
    paint(context, {x, y}) {
      const height = y.getPixelForValue(1) - y.getPixelForValue(0);
      for (const [rank, activity, start, end] of ordered) {
        if (end < x.min || start > x.max) continue;
        context.fillStyle = ACTIVITIES[activity].colour;
        fillSpan(context, x, start, end, y.getPixelForValue(rank + 0.07), height * shares[activity]);
      }
    },
    describe(row, time) {
      const found = ordered.filter(([rank, , start, end]) => rank === row && start <= time && time <= end);
      const lines = found.map(([, activity, start, end, step, source, target, bytes]) => {
        const route = source === target ? "" : `, rank ${source} → ${target}`;
        const task = `${ACTIVITIES[activity].name}, ${sizeText(bytes)}${route}`;
        const what = [`Step ${step}`, `Step ${step}, compute`][activity] || task;
        return `${what}: ${timeText(end - start)}`;
      });
      return lines.length > 10 ? [...lines.slice(0, 9), `and ${lines.length - 9} more`] : lines;
    },
  };
}

/**
 * How much was in progress in each row and bin of a large job.
 * @param {Timeline} timeline
 * @returns {Activity}
 */
function binnedActivity({lanes, binWidth, end}) {
  /** @type {(lane: string, bin: number) => number} */
  const level = (lane, bin) => (bin < lane.length ? (lane.charCodeAt(bin) - 97) / 25 : 0);
  const width = Math.floor(end / binWidth) + 1;
  const height = lanes.length / ACTIVITIES.length;
  const pixels = new ImageData(width, height);
  pixels.data.fill(255);
  lanes.forEach((lane, index) => {
    const colour = channelsOf(ACTIVITIES[index % ACTIVITIES.length].colour);
    const row = Math.floor(index / ACTIVITIES.length);
    for (let bin = 0; bin < lane.length; ++bin) {
      const opacity = Math.sqrt(level(lane, bin));
      for (let channel = 0; channel < 3; ++channel) {
        const at = 4 * (row * width + bin) + channel;
        pixels.data[at] += (colour[channel] - pixels.data[at]) * opacity;
      }
    }
  });
  const image = Object.assign(element("canvas", ""), {width, height});
  /** @type {CanvasRenderingContext2D} */ (image.getContext("2d")).putImageData(pixels, 0, 0);
  return {
    narrowest: 10 * binWidth,
    uses: (activity) => lanes.some((lane, index) => lane && index % ACTIVITIES.length === activity),
    paint(context, {x, y}) {
      const [left, top] = [x.getPixelForValue(0), y.getPixelForValue(0)];
      const [right, bottom] = [x.getPixelForValue(width * binWidth), y.getPixelForValue(height)];
      context.imageSmoothingEnabled = false;
      context.drawImage(image, left, top, right - left, bottom - top);
    },
    describe: (row, time) => ACTIVITIES.flatMap(({name}, activity) => {
      const mean = level(lanes[row * ACTIVITIES.length + activity], Math.floor(time / binWidth));
      const amount = mean === 1 ? "1 or more" : `about ${mean.toFixed(2)}`;
      return mean > 0 ? [`${activity === 0 ? "Call" : name}: ${amount} in progress per rank`] : [];
    }),
  };
}

/** @param {string} colour as #rrggbb */
function channelsOf(colour) {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("chart.js").Scale} x
 * @param {number} start
 * @param {number} end
 * @param {number} top
 * @param {number} height
 */
function fillSpan(context, x, start, end, top, height) {
  const left = x.getPixelForValue(Math.max(start, x.min));
  const width = x.getPixelForValue(Math.min(end, x.max)) - left;
  if (width >= 0) context.fillRect(left, top, width > 4 ? width - 1 : Math.max(width, 0.5), height);
}
