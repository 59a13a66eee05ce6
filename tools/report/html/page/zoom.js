/**
 * Lets the reader choose the chart's range of x: by dragging over it, with the wheel and with the buttons
 * that this returns.
 * @param {import("chart.js").Chart} chart
 * @param {number} end the largest x
 * @param {number} narrowest
 */
function addZoom(chart, end, narrowest) {
  const {canvas} = chart;
  const range = element("span", "note range");
  const selection = element("div", "selection");
  const width = () => chart.scales.x.max - chart.scales.x.min;
  /** @param {MouseEvent} event */
  const pixelOf = (event) => event.clientX - canvas.getBoundingClientRect().left;
  /** @param {number} pixel */
  const timeAt = (pixel) => Math.max(0, Math.min(end, Number(chart.scales.x.getValueForPixel(pixel))));

  /** @type {(start: number, span: number) => void} */
  const view = (start, span) => {
    const shown = Math.min(end, Math.max(span, narrowest));
    const min = Math.max(0, Math.min(start, end - shown));
    Object.assign(Object(chart.options.scales).x, {min, max: min + shown});
    chart.update();
    range.textContent = shown < end ? `${timeText(shown)} from ${timeText(min, 6)}` : `All ${timeText(end)}`;
  };
  /** @type {(factor: number, around?: number) => void} */
  const scale = (factor, around = chart.scales.x.min + width() / 2) => {
    const span = Math.max(width() * factor, narrowest);
    view(around - (around - chart.scales.x.min) * span / width(), span);
  };
  /** @param {number} screens */
  const pan = (screens) => view(chart.scales.x.min + screens * width(), width());

  canvas.addEventListener("mousedown", (down) => {
    if (down.button !== 0) return;
    /** @param {MouseEvent} event */
    const ends = (event) => [pixelOf(down), pixelOf(event)].sort((a, b) => a - b);
    /** @param {MouseEvent} move */
    const stretch = (move) => {
      const [left, right] = ends(move);
      Object.assign(selection.style, {left: `${left}px`, width: `${right - left}px`});
      canvas.after(selection);
    };
    addEventListener("mousemove", stretch);
    addEventListener("mouseup", (up) => {
      removeEventListener("mousemove", stretch);
      selection.remove();
      const [left, right] = ends(up);
      if (right - left > 3) view(timeAt(left), timeAt(right) - timeAt(left));
    }, {once: true});
  });
  // A plain wheel is left to scroll the page. A pinch on a touchpad arrives as the wheel with Ctrl.
  canvas.addEventListener("wheel", (event) => {
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const notches = Math.max(-1, Math.min(1, event.deltaY / 100));
    if (event.ctrlKey || event.metaKey) scale(2 ** notches, timeAt(pixelOf(event)));
    else if (sideways) pan((event.deltaX || event.deltaY) / canvas.clientWidth);
    else return;
    event.preventDefault();
  }, {passive: false});
  canvas.addEventListener("dblclick", () => view(0, end));

  /** @type {[string, string, () => void][]} */
  const buttons = [
    ["←", "Earlier", () => pan(-0.5)], ["→", "Later", () => pan(0.5)],
    ["+", "Zoom in", () => scale(0.5)], ["−", "Zoom out", () => scale(2)], ["Reset", "Show all", () => view(0, end)],
  ];
  view(0, end);
  return element("div", "", range, " ",
      ...buttons.map(([text, title, onclick]) => Object.assign(element("button", "", text), {title, onclick})));
}
