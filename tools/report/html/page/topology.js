const USE_COLOURS = ["#9fc3e8", "#4fa8b8", "#e3b93c", "#e8772e", "#b3192b"];
const IDLE_COLOUR = "#dfe4eb";
const TIER_GAP = 84;

/** @param {number} heat from 0 to 1 */
function useColour(heat) {
  if (heat === 0) return IDLE_COLOUR;
  const position = Math.min(heat, 1) * (USE_COLOURS.length - 1);
  const below = Math.min(Math.floor(position), USE_COLOURS.length - 2);
  const [from, to] = USE_COLOURS.slice(below, below + 2).map(channelsOf);
  return `rgb(${from.map((channel, index) => Math.round(channel + (to[index] - channel) * (position - below)))})`;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * A straight line between tiers, an arc within one, or a loop for the cables inside a box.
 * @param {Place} from
 * @param {Place} to
 */
function lineBetween(from, to) {
  if (from === to) return `M${from.x - 4},${from.y} c-7,28 15,28 8,0`;
  const sag = from.y === to.y ? Math.min(2 * (TIER_GAP - 30), 26 + Math.abs(from.x - to.x) / 5) : 0;
  return `M${from.x},${from.y} Q${(from.x + to.x) / 2},${(from.y + to.y) / 2 + sag} ${to.x},${to.y}`;
}

/** @param {string} text */
function labelWidth(text) {
  return 6.2 * text.length + 5;
}

/**
 * A tier's names, or only their numbers, or nothing: whichever fits all of its boxes.
 * @param {Topology["nodes"]} row
 * @param {number} room
 */
function labelsOf(row, room) {
  const numbers = row.map(({name}) => name.replace(/[^\d–]/g, ""));
  const choices = [row[0].tier === 0 ? numbers : row.map(({name}) => name), numbers];
  return choices.find((labels) => labels.every((text) => labelWidth(text) < room)) || row.map(() => "");
}

/**
 * @param {string} name
 * @param {Place} place
 */
function nodeBox(name, {x, y, room, text}) {
  const width = Math.max(labelWidth(text), Math.min(room - 3, 14));
  const box = shape("rect", {x: x - width / 2, y: y - 8, width, height: 16, rx: 3});
  const label = shape("text", {x, y: y + 4, "text-anchor": "middle"}, text);
  return withTip(shape("g", {}, box, label), () => name);
}

/**
 * Tiers of nodes, one above the other.
 * @param {Topology} topology
 * @param {number} hottest the use that gets the last colour; 0 if use is not known
 */
function topologyPicture({nodes, bundles}, hottest) {
  const [width, left, margin] = [1200, 60, 10];
  const tiers = [...new Set(nodes.map((node) => node.tier))].sort((a, b) => b - a);
  const rows = tiers.map((tier) => nodes.filter((node) => node.tier === tier));
  const places = nodes.map((node) => {
    const row = tiers.indexOf(node.tier);
    const room = (width - left) / rows[row].length;
    const column = rows[row].indexOf(node);
    return {x: left + room * (column + 0.5), y: margin + row * TIER_GAP, room, text: labelsOf(rows[row], room)[column]};
  });
  const lines = [...bundles].sort((first, second) => first.use - second.use).map(({a, b, cables, use, busiest}) => {
    const heat = hottest > 0 ? use / hottest : 0;
    // Where two tiers are a thicket, the quiet lines fade so that the busy ones show.
    const isCrowded = bundles.length > 600 && nodes[a].tier > 0 && nodes[b].tier > 0;
    const line = shape("path", {
      "d": lineBetween(places[a], places[b]),
      "stroke": hottest > 0 ? useColour(heat) : "#aab4c2",
      "stroke-width": (isCrowded ? 0.6 : 1) * (1 + 1.5 * heat),
      "stroke-opacity": isCrowded ? 0.12 + 0.88 * heat ** 6 : 1,
    });
    const many = cables > 1 ? `Busiest of ${countText(cables)} cables, ${nodes[a].name} to ${nodes[b].name}:\n` : "";
    return withTip(line, () => (hottest > 0 ? `${many}${busiest}, ${percentText(use)} used` : busiest));
  });
  const boxes = nodes.map((node, index) => nodeBox(node.name, places[index]));
  const titles = rows.map(([{family}], row) => shape("text", {y: margin + row * TIER_GAP + 4}, shortened(family, 9)));
  const bottom = margin + (tiers.length - 1) * TIER_GAP;
  const endsInArcs = bundles.some(({a, b}) => places[a].y === bottom && places[b].y === bottom);
  const viewBox = `0 0 ${width} ${bottom + (endsInArcs ? TIER_GAP - 24 : margin)}`;
  return shape("svg", {viewBox, "role": "img", "aria-label": "Topology"}, ...lines, ...boxes, ...titles);
}

/**
 * @param {Topology} topology
 * @param {BusyLink[] | null} busiest null if the job failed
 */
function drawTopology(topology, busiest) {
  const section = show("topology");
  const uses = [...topology.bundles, ...(busiest || [])].map(({use}) => use);
  const hottest = busiest ? Math.min(1, Math.ceil(20 * uses.reduce((a, b) => Math.max(a, b), 0.01)) / 20) : 0;
  if (busiest) {
    const ramp = painted("ramp", `linear-gradient(to right, ${USE_COLOURS})`);
    section.append(element("div", "bar", note("Share of capacity used over the job, in the busier direction"),
        legend([{name: "Idle", colour: IDLE_COLOUR}]), "0%", ramp, percentText(hottest)));
  }
  section.append(topologyPicture(topology, hottest));
  if (topology.nodes.some((node) => node.count > 1)) {
    section.append(note("Aggregated: a box stands for a run of nodes, and a line for all cables between two boxes, " +
        "in the colour of the busiest."));
  }
  if (topology.undrawn > 0) {
    section.append(note(`Not drawn: ${countText(topology.undrawn)} links of a platform file, whose ends are unknown.`));
  }
  if (!busiest || busiest.length === 0) return;
  section.append(table(busiest, [
    ["Busiest links", ({name, use}) => element("span", "", painted("swatch", useColour(use / hottest)), name)],
    ["From", (link) => link.from],
    ["Equal cables", (link) => link.cables > 1 && countText(link.cables), "number"],
    ["Used", (link) => percentText(link.use), "number"],
    ["Carried", (link) => sizeText(link.bytes), "number"],
    ["Flows at once", (link) => countText(link.mostFlows), "number"],
    ["Ranks held back", (link) => link.colliding.map(({from, to}) => `${from}→${to}`).join(", ")],
  ]));
}
