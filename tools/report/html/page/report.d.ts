// The data that the program writes into the page. Times are in microseconds, and rates in GB/s.

declare const Chart: typeof import("chart.js").Chart;

interface Report {
  title: string;
  subtitle: string;
  trust: string;
  facts: {name: string, value: number | string, unit: "time" | "rate" | "count"}[];
  errors: Limited<{title: string, message: string}>;
  curves: Limited<Curve>;
  comparison: Comparison | null;
  /** Stands instead of the detail's steps. */
  steps: Limited<Step> | null;
  detail: Detail | null;
}

/** What is left of a list of `total` items. */
interface Limited<Item> { items: Item[]; total: number; }

interface Curve {
  name: string;
  points: {bytes: number, time: number, busbw: number, algorithm: string}[];
  thinned: boolean;
}

interface Comparison { keys: string[]; rows: Limited<Candidate>; }

interface Candidate {
  label: string;
  values: string[];
  algorithms: string;
  time: number | null;
  p95: number | null;
  max: number | null;
  switches: number;
  ports: number;
  shares: number[];
  problem: string;
}

interface Detail {
  caption: string;
  steps: Limited<Step>;
  why: Why | null;
  timeline: Timeline | null;
  topology: Topology;
}

interface Step {
  index: number;
  name: string;
  op: string;
  repeat: number;
  group: string;
  algorithm: string;
  reason: string;
  check: string;
  bytes: number;
  start: number | null;
  time: number | null;
  algbw: number;
  busbw: number;
  shares: number[];
}

interface Why {
  time: number;
  shares: number[];
  bound: number | null;
  culprits: {text: string, cost: number}[];
  path: {start: number, end: number, step: number, rank: number, share: number}[];
  busiest: BusyLink[];
}

interface BusyLink {
  name: string;
  from: string;
  use: number;
  bytes: number;
  cables: number;
  mostFlows: number;
  colliding: {from: number, to: number}[];
}

/** It has either slices or lanes. */
interface Timeline {
  ranks: number;
  ranksPerRow: number;
  end: number;
  slices: [rank: number, activity: number, start: number, end: number, step: number, source: number, target: number, bytes: number][];
  binWidth: number;
  /** By row, then activity. A letter for each bin: "a" is nothing in progress on a rank, and "z" one or more. */
  lanes: string[];
}

interface Topology {
  nodes: {name: string, family: string, tier: number, count: number}[];
  bundles: {a: number, b: number, cables: number, use: number, busiest: string}[];
  undrawn: number;
}

// The page's own types.

type Column<Row> = [title: string, cell: (row: Row) => Node | string | false, className?: string];

interface Place { x: number; y: number; room: number; text: string; }

/** A strip above the timeline's ranks. */
interface Band {
  title: string;
  spans: {start: number, end: number, colour: string, text: string, tip: string}[];
}

interface Activity {
  /** The shortest time that is worth zooming to. */
  narrowest: number;
  uses(activity: number): boolean;
  paint(context: CanvasRenderingContext2D, scales: Record<"x" | "y", import("chart.js").Scale>): void;
  describe(row: number, time: number): string[];
}
