// Added to a report by html_report_test.cc. It uses the page as a reader would, and writes down what it saw.

/** @param {HTMLCanvasElement} canvas */
function hasColour(canvas) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const {data} = context.getImageData(0, 0, canvas.width, canvas.height);
  let coloured = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] > 200 && Math.abs(data[at] - data[at + 2]) > 60) ++coloured;
  }
  return coloured > 20;
}

/** @param {HTMLCanvasElement} canvas */
function useTimeline(canvas) {
  const chart = /** @type {import("chart.js").Chart} */ (Chart.getChart(canvas));
  const end = chart.scales.x.max;
  const range = () => [chart.scales.x.min / end, chart.scales.x.max / end];
  /** @param {number} fraction */
  const at = (fraction) => ({
    bubbles: true,
    clientX: Math.round(canvas.getBoundingClientRect().left + chart.scales.x.getPixelForValue(fraction * end)),
    clientY: Math.round(canvas.getBoundingClientRect().top + chart.scales.y.getPixelForValue(0.5)),
  });
  /** @param {string} title */
  const press = (title) => /** @type {HTMLElement} */ (document.querySelector(`button[title="${title}"]`)).click();
  const picture = canvas.toDataURL();

  canvas.dispatchEvent(new MouseEvent("mousemove", at(0.7)));
  const tip = byId("tip").textContent;
  canvas.dispatchEvent(new MouseEvent("mousedown", at(0.2)));
  canvas.dispatchEvent(new MouseEvent("mouseup", at(0.6)));
  const dragged = range();
  const repainted = canvas.toDataURL() !== picture;
  press("Later");
  const moved = range();
  canvas.dispatchEvent(new WheelEvent("wheel", {...at(0.6), ctrlKey: true, deltaY: -100}));
  const wheeled = range();
  press("Show all");
  return {tip, repainted, ranges: [...dragged, ...moved, ...wheeled, ...range()]};
}

addEventListener("load", () => {
  const canvases = [...document.querySelectorAll("canvas")];
  const timeline = canvases.find((canvas) => canvas.closest("#timeline"));
  const findings = {
    sections: [...document.querySelectorAll("section:not([hidden])")].map(({id}) => id),
    blank: canvases.filter((canvas) => !hasColour(canvas)).length,
    charts: canvases.length,
    lines: document.querySelectorAll("#topology path").length,
    text: document.body.innerText,
    injected: document.querySelectorAll("img").length,
    requests: performance.getEntriesByType("resource").length,
    overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
    timeline: timeline && useTimeline(timeline),
  };
  const json = JSON.stringify(findings).replace(/</g, "\\u003c");
  const script = Object.assign(element("script", ""), {id: "findings", type: "application/json", text: json});
  document.body.append(script);
});
