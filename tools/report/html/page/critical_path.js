// Indexed by Share.
const SHARES = [
  {name: "Launch", colour: "#8793a4"},
  {name: "Latency", colour: "#2ba3c4"},
  {name: "Transfer", colour: "#2f6fde"},
  {name: "Contention", colour: "#d9a514"},
  {name: "Reduction", colour: "#a98be0"},
  {name: "Fault", colour: "#c62f3a"},
  {name: "Waiting on a late rank", colour: "#d670a8"},
  {name: "Compute", colour: "#2a9d77"},
];

/**
 * The shares that took any time.
 * @param {number[]} shares
 */
function spentShares(shares) {
  const total = shares.reduce((sum, time) => sum + time, 0);
  return SHARES.flatMap(({name, colour}, index) => {
    const fraction = shares[index] / total;
    const text = `${name} ${percentText(fraction)} (${timeText(shares[index])})`;
    return fraction > 0 ? [{colour, fraction, name: text}] : [];
  });
}

/** @param {number[]} shares */
function shareBar(shares) {
  const spent = spentShares(shares);
  const parts = spent.map(({colour, fraction}) => {
    const part = painted("", colour);
    part.style.width = `${100 * fraction}%`;
    return part;
  });
  return withTip(element("div", "shares", ...parts), () => spent.map(({name}) => name).join("\n"));
}

/** @param {Why} why */
function drawCriticalPath({time, shares, bound, culprits}) {
  if (time === 0) return;
  const section = show("path", shareBar(shares), legend(spentShares(shares)));
  if (bound) section.append(note(`${(time / bound).toFixed(2)}× the bandwidth bound of ${timeText(bound)}.`));
  if (culprits.length === 0) return;
  section.append(table(culprits, [
    ["Held up by", ({text}) => text],
    ["Cost", ({cost}) => timeText(cost), "number"],
    ["Of the time", ({cost}) => percentText(cost / time), "number"],
  ]));
}

/**
 * @param {Why} why
 * @returns {Band}
 */
function pathBand({path}) {
  const spans = path.map(({start, end, step, rank, share}) => ({
    start,
    end,
    colour: SHARES[share].colour,
    text: `rank ${rank}`,
    tip: `Mostly ${SHARES[share].name.toLowerCase()}, rank ${rank}, step ${step}`,
  }));
  return {title: "Critical path", spans};
}
