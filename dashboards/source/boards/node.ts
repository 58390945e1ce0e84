// The Node dashboard: who shares the machine with whom.
import { TLBS, series } from "../promql.js";
import { IN_CLUSTER, board, one } from "./board.js";
import { exporterPanels } from "./exporter.js";
import * as figures from "./figures.js";
import { table } from "./panels.js";

const SCOPE = [IN_CLUSTER, `instance="$instance"`];
const WORKLOAD = ["namespace", "workload"];

function sumBy(level: string, labels: string[], range = "[$__rate_interval]"): figures.Sum {
  return (stem) =>
    `sum by (${labels.join(", ")}) (rate(${series(`pmuscope_${level}_${stem}_total`, ...SCOPE)}${range}))`;
}

const tenBusiest = `topk(10, ${sumBy("cgroup", WORKLOAD, "[$__range] @ end()")("cpu_seconds")} > 0)`;

function show(figure: figures.Figure, width: number, stacked = false) {
  const sum: figures.Sum = (stem) => `(${sumBy("cgroup", WORKLOAD)(stem)} and ${tenBusiest})`;
  const description = `The ten workloads that used most CPU. ${figure.description}`;
  return figures.figureGraph(
    { ...figure, description },
    width,
    { "{{namespace}} {{workload}}": sum },
    stacked,
  );
}

function busiest(level: string, labels: string[]) {
  return { width: 24, labels, columns: figures.busiestColumns(sumBy(level, labels)) };
}

const cacheMissRate: figures.Figure = {
  ...figures.cacheMisses,
  title: "Cache misses",
  description: "The top band takes most from the shared cache and the memory bus.",
  unit: "cps",
  expr: (sum) => sum("cache_misses"),
};

export const node = board({
  name: "Node",
  description: "The workloads on one machine, and what they do to each other.",
  variables: [one("instance", "Node", "instance", series("pmuscope_node_info", IN_CLUSTER))],
  rows: {
    "Who runs here": [
      show(figures.cpus, 12, true),
      show(figures.ipc, 12),
      table({
        title: "Containers and services",
        description: "The 50 busiest. A click on a workload opens its dashboard.",
        ...busiest("cgroup", [...WORKLOAD, "pod", "container"]),
      }),
    ],
    "Who disturbs whom": [
      ...TLBS.map((tlb) => show(figures.walks(tlb), 8)),
      show(cacheMissRate, 8, true),
      show(figures.switches, 8, true),
      show(figures.faults, 8, true),
      show(figures.shootdowns, 8, true),
      table({
        title: "Processes",
        description: "The 50 busiest, by the name of the main thread.",
        empty: "Needs --process.by=comm or pid",
        ...busiest("process", [...WORKLOAD, "comm", "pid"]),
      }),
    ],
    "The exporter": exporterPanels(SCOPE, (expr) => ({ "{{instance}}": expr })),
  },
});
