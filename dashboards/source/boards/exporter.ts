// Panels about the exporter itself, for the whole fleet or one node.
import { GROUP, TARGET, series } from "../promql.js";
import { NEEDS_PMU, eventsNotCounted, ratio } from "./figures.js";
import { graph } from "./panels.js";

export function exporterFigures(matchers: string[]) {
  const rate = (name: string) => `rate(${series(name, ...matchers)}[$__rate_interval])`;
  const gauge = (name: string) => series(name, ...matchers);
  const ofExporters = `and on (${TARGET}) ${gauge("pmuscope_build_info")}`;
  return {
    coverage: `clamp_max(min by (${TARGET}) (${rate("pmuscope_node_counted_seconds_total")} / ignoring (${GROUP}) group_left () (${rate("pmuscope_node_cpu_seconds_total")} > 0)), 1)`,
    // The rate of a new exporter is too low until it fills the window.
    exact: `(clamp_max(${rate("pmuscope_exact_seconds_total")}, 1) and ${gauge("pmuscope_exact_seconds_total")} offset $__rate_interval)`,
    overhead: ratio(rate("pmuscope_overhead_seconds_total"), gauge("pmuscope_cpus")),
    cpus: `${rate("process_cpu_seconds_total")} ${ofExporters}`,
    memory: `${gauge("process_resident_memory_bytes")} ${ofExporters}`,
    available: gauge("pmuscope_event_available"),
  };
}

/** `lines` turns a figure per node into a graph's lines; `worst` says which end is bad. */
export function exporterPanels(
  matchers: string[],
  lines: (expr: string, worst: "min" | "max") => Record<string, string>,
) {
  const figures = exporterFigures(matchers);
  return [
    eventsNotCounted(figures.available, 8),
    graph({
      title: "Coverage",
      description:
        "The share of CPU time for which the least-scheduled group of hardware events had counters. Below 100% the counters are multiplexed, and the counts are scaled estimates.",
      width: 8,
      unit: "percentunit",
      empty: NEEDS_PMU,
      lines: lines(figures.coverage, "min"),
    }).max(1),
    graph({
      title: "Mode: exact (100%) or sampled (0%)",
      description:
        "The share of time during which no count was an estimate. At a very high rate of context switches, the exporter samples hardware events, to stay within --overhead.budget. CPU time, switches and page faults stay exact.",
      width: 8,
      unit: "percentunit",
      lines: lines(figures.exact, "min"),
    }).max(1),
    graph({
      title: "Cost of counting",
      description:
        "Time in pmuscope's BPF programs and their interrupts, as a share of the node's CPUs. --overhead.budget bounds it.",
      width: 8,
      unit: "percentunit",
      lines: lines(figures.overhead, "max"),
    }),
    graph({
      title: "Exporter CPU",
      description: "The exporter process, as a share of one CPU.",
      width: 8,
      unit: "percentunit",
      lines: lines(figures.cpus, "max"),
    }),
    graph({
      title: "Exporter memory",
      description: "Resident memory of the exporter process. Its kernel maps are not included.",
      width: 8,
      unit: "bytes",
      lines: lines(figures.memory, "max"),
    }),
  ];
}
