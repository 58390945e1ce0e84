// The figures of the catalogue as panels, for any way of summing an event.
import { ELAPSED, type Formula, formula } from "../catalogue.js";
import { TLBS } from "../promql.js";
import { type Unit, graph, table } from "./panels.js";

/** Gives an event's rate, summed as the panel wants it. */
export type Sum = (stem: string) => string;

export interface Figure {
  title: string;
  /** For a table's column. */
  heading: string;
  description: string;
  unit: Unit;
  expr: (sum: Sum) => string;
  /**
   * The event by which lines are ranked: the figure's own event for a rate, CPU time for a ratio.
   */
  rankedBy: string;
  empty?: string;
}

export const NEEDS_PMU = `Needs hardware counters: see "Events not counted"`;

export const ratio = (top: string, bottom: string) => `${top} / (${bottom} > 0)`;

function figureOf({ key, numerator, denominator, scale, panel }: Formula): Figure {
  if (!panel) throw new Error(`the figure ${key} needs a panel in figures.json`);
  const factor = scale === undefined ? "" : `${scale} * `;
  const expr = (sum: Sum) =>
    factor + (denominator === ELAPSED ? sum(numerator) : ratio(sum(numerator), sum(denominator)));
  const rankedBy = denominator === ELAPSED ? numerator : "cpu_seconds";
  return { heading: panel.title, ...panel, expr, rankedBy };
}

/** Any figure of the catalogue, by its key. */
export const named = (key: string) => figureOf(formula(key));

export const cpus = named("cpus_utilized");
export const waiting = named("cpus_waited_for");
export const systemShare = named("system_time_share");
export const ipc = named("ipc");
export const faults = named("page_faults_per_second");
export const switches = named("context_switches_per_second");
export const shootdowns = named("tlb_shootdowns_per_second");
export const cacheMisses = named("cache_misses_per_1000_instructions");
export const l1Misses = named("l1_dcache_miss_share");
export const llcMisses = named("llc_miss_share");
export const branchMisses = named("branch_miss_share");

export const preemptions = figureOf({
  key: "preemptions_per_second",
  numerator: "preemptions",
  denominator: ELAPSED,
  panel: {
    title: "Preemptions",
    description: "Times that a thread lost its CPU while it still wanted to run.",
    unit: "cps",
  },
});

export const majorFaults = figureOf({
  key: "major_faults_per_second",
  numerator: "major_faults",
  denominator: ELAPSED,
  panel: {
    title: "Major page faults",
    description: "Faults that had to read from a disk or from swap, a sign of too little memory.",
    unit: "cps",
  },
});

export const faultsPerCpuSecond = figureOf({
  key: "page_faults_per_cpu_second",
  numerator: "page_faults",
  denominator: "cpu_seconds",
  panel: {
    title: "Page faults per CPU-second",
    description:
      "Page faults divided by CPU time, which does not depend on the amount of traffic. PageFaultRegression alerts on this figure.",
    unit: "short",
  },
});

type Tlb = (typeof TLBS)[number];
export const walks = ({ rate }: Tlb) => figureOf(rate);
export const walkShare = ({ share }: Tlb) => figureOf(share);

/** One figure over time, for each sum, by legend. */
export function figureGraph(
  figure: Figure,
  width: number,
  sums: Record<string, Sum>,
  stacked = false,
) {
  const lines = Object.entries(sums).map(([legend, sum]) => [legend, figure.expr(sum)] as const);
  return graph({ ...figure, width, stacked, lines: Object.fromEntries(lines) });
}

/** The labels that name a process series. Each is there only where the exporter sets it. */
export const PROCESS = ["comm", "program", "thread", "pid"];

export const PROCESSES = {
  title: "Processes",
  description:
    "The 50 busiest processes now. comm is the main thread's name. program is the script or class that an interpreter runs. thread needs --process.threads.",
  empty: "Needs --process.by=comm or pid",
};

/** The columns of a table of cgroups or processes, for the 50 that use most CPU. */
export function busiestColumns(sum: Sum): Parameters<typeof table>[0]["columns"] {
  const busiest = `topk(50, ${cpus.expr(sum)} > 0)`;
  return [
    { title: cpus.heading, unit: cpus.unit, expr: busiest },
    ...[waiting, ipc, ...TLBS.map(walks), faults, switches].map(({ heading, unit, expr }) => ({
      title: heading,
      unit,
      expr: `${expr(sum)} and ${busiest}`,
    })),
  ];
}

/** Explains the empty hardware panels. `available` selects from pmuscope_event_available. */
export function eventsNotCounted(available: string, width: number) {
  return table({
    title: "Events not counted",
    description:
      "Events that were asked for and that a node cannot count. no_pmu means that the node has no hardware counters, as on most virtual machines. `pmuscope check` on the node gives the remedy.",
    width,
    empty: "Every event that was asked for is counted",
    labels: ["event", "reason"],
    columns: [
      { title: "Nodes", unit: "short", expr: `count by (event, reason) (${available} == 0)` },
    ],
  });
}
