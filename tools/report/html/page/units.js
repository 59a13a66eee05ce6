/** @param {number} value */
function rounded(value, digits = 4) {
  return Number(value.toPrecision(digits)).toLocaleString("en-US", {maximumSignificantDigits: digits});
}

/**
 * The largest unit that `size` reaches.
 * @param {number} size
 * @param {[number, string][]} units
 */
function unitFor(size, units) {
  return units.find(([factor]) => size >= factor) || units[units.length - 1];
}

/**
 * @param {number} time in microseconds, like every time in the page
 * @param {number} [scale] a time that picks the unit
 */
function timeText(time, digits = 4, scale = time) {
  const [factor, unit] = unitFor(scale || 1, [[1e6, "s"], [1e3, "ms"], [1, "µs"], [1e-3, "ns"]]);
  return `${rounded(time / factor, digits)} ${unit}`;
}

/** @param {number} bytes */
function sizeText(bytes) {
  const [factor, unit] = unitFor(bytes, [[2 ** 30, "GiB"], [2 ** 20, "MiB"], [1024, "KiB"], [1, "B"]]);
  return `${rounded(bytes / factor)} ${unit}`;
}

/** @param {number} rate */
function rateText(rate) {
  return `${rounded(rate)} GB/s`;
}

/** @param {number} fraction */
function percentText(fraction) {
  return `${(fraction * 100).toFixed(fraction > 0 && fraction < 0.1 ? 1 : 0)}%`;
}

/** @param {number} count */
function countText(count) {
  return count.toLocaleString("en-US");
}
