// The figures that several dashboards show, each defined once for any way of summing an event.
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
  empty?: string;
}

export const NEEDS_PMU = `Needs hardware counters: see "Events not counted"`;
const needsPreset = (preset: string) =>
  `Needs hardware counters and the ${preset} preset in --events`;

export const ratio = (top: string, bottom: string) => `${top} / (${bottom} > 0)`;
const over = (top: string, bottom: string) => (sum: Sum) => ratio(sum(top), sum(bottom));
const perKilo = (stem: string) => (sum: Sum) => `1000 * ${over(stem, "instructions")(sum)}`;

function rate(stem: string, name: string, heading: string, description: string): Figure {
  return { title: name, heading, description, unit: "cps", expr: (sum) => sum(stem) };
}

export const cpus: Figure = {
  ...rate("cpu_seconds", "CPUs used", "CPUs", "CPU seconds per second."),
  unit: "short",
};

export const faults = rate(
  "page_faults",
  "Page faults",
  "Faults",
  "Minor and major faults. A steady stream means that memory is returned and mapped again, which also empties TLBs.",
);

export const switches = rate(
  "context_switches",
  "Context switches",
  "Switches",
  "A task that is switched out comes back to colder TLBs and caches.",
);

export const shootdowns: Figure = {
  ...rate(
    "tlb_shootdowns",
    "TLB shootdowns",
    "Shootdowns",
    "TLB flushes across CPUs, which follow munmap, mprotect, madvise and page migration.",
  ),
  empty: "Needs x86 and the tlb preset in --events",
};

export const ipc: Figure = {
  title: "Instructions per cycle",
  heading: "IPC",
  description:
    "Compare it only with the same code on the same CPU model. A faster program can have a lower IPC: rank by cost per operation on the Compare dashboard.",
  unit: "short",
  expr: over("instructions", "cycles"),
  empty: NEEDS_PMU,
};

const tlbName = { instruction: "iTLB", data: "dTLB" };
type Tlb = (typeof TLBS)[number];

export const walks = ({ tlb, walks: stem }: Tlb): Figure => ({
  title: `${tlbName[tlb]} walks per 1,000 instructions`,
  heading: `${tlbName[tlb]} / 1k instr`,
  description: `Page walks after a miss in every level of the ${tlb} TLB. TLBMissRegression watches this figure.`,
  unit: "short",
  expr: perKilo(stem),
  empty: NEEDS_PMU,
});

export const walkShare = ({ tlb, walkCycles }: Tlb): Figure => ({
  title: `Cycles in ${tlbName[tlb]} walks`,
  heading: `${tlbName[tlb]} walk cycles`,
  description:
    "The share of cycles with a walk in progress. Other work overlaps with walks, so this is the most that removing them can save.",
  unit: "percentunit",
  expr: over(walkCycles, "cycles"),
  empty: "Needs a CPU that counts walk cycles, and the tlb preset in --events",
});

export const cacheMisses: Figure = {
  title: "Cache misses per 1,000 instructions",
  heading: "Cache misses / 1k instr",
  description: "perf's cache-misses, which on most CPUs are misses in the last-level cache.",
  unit: "short",
  expr: perKilo("cache_misses"),
  empty: needsPreset("cache"),
};

function missShare(title: string, of: string, misses: string, all: string, preset: string): Figure {
  const description = `Misses as a share of ${of}.`;
  const empty = needsPreset(preset);
  return {
    title,
    heading: title,
    description,
    unit: "percentunit",
    expr: over(misses, all),
    empty,
  };
}

export const l1Misses = missShare(
  "L1 data cache misses",
  "loads",
  "l1_dcache_load_misses",
  "l1_dcache_loads",
  "cache",
);
export const llcMisses = missShare(
  "Last-level cache misses",
  "the loads that reach it",
  "llc_load_misses",
  "llc_loads",
  "cache",
);
export const branchMisses = missShare(
  "Branch misses",
  "branches",
  "branch_misses",
  "branches",
  "branch",
);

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

/** The columns of a table of cgroups or processes, for the 50 that use most CPU. */
export function busiestColumns(sum: Sum): Parameters<typeof table>[0]["columns"] {
  const busiest = `topk(50, ${cpus.expr(sum)} > 0)`;
  return [
    { title: cpus.heading, unit: cpus.unit, expr: busiest },
    ...[ipc, ...TLBS.map(walks), faults, switches].map(({ heading, unit, expr }) => ({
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
      "Events that were asked for and that a node cannot count. no_pmu means that it shows no hardware counters, as on most virtual machines. `pmuscope check` on the node gives the remedy.",
    width,
    empty: "Every event that was asked for is counted",
    labels: ["event", "reason"],
    columns: [
      { title: "Nodes", unit: "short", expr: `count by (event, reason) (${available} == 0)` },
    ],
  });
}
