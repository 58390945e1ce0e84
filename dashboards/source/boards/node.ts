// The Node dashboard: who shares the machine with whom.
import { CONTENTION, NEIGHBOUR, TLBS, series } from "../promql.js";
import { thresholds } from "../settings.js";
import { IN_CLUSTER, board, one } from "./board.js";
import { exporterPanels } from "./exporter.js";
import * as figures from "./figures.js";
import { table } from "./panels.js";
import { mean, rate, rise, total } from "./rates.js";
import { NO_NEIGHBOURS, delayed, starts, waitByCause, waitByNeighbour } from "./waits.js";

const SCOPE = [IN_CLUSTER, `instance="$instance"`];
const WORKLOAD = ["namespace", "workload"];

function sumBy(level: string, labels: string[], change = rate): figures.Sum {
  return (stem) =>
    `sum by (${labels.join(", ")}) (${change(series(`pmuscope_${level}_${stem}_total`, ...SCOPE))})`;
}

const workloadRise = sumBy("cgroup", WORKLOAD, rise);

function show(figure: figures.Figure, width: number, stacked = false) {
  const ten = `topk(10, ${total(workloadRise(figure.rankedBy), "@ end()")} > 0)`;
  const sum: figures.Sum = (stem) => `(${sumBy("cgroup", WORKLOAD)(stem)} and ${ten})`;
  const which =
    figure.rankedBy === "cpu_seconds" ? "used the most CPU" : "had the most of this event";
  const description = `The ten workloads that ${which}. ${figure.description}`;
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
  description:
    "The workload with the most misses puts the most load on the shared cache and the memory bus.",
  unit: "cps",
  expr: (sum) => sum("cache_misses"),
  rankedBy: "cache_misses",
};

function whoDelaysWhom() {
  const waiter = WORKLOAD.join(", ");
  const pairs = `sum by (${waiter}, ${NEIGHBOUR}) (${rise(delayed(...SCOPE, CONTENTION))})`;
  const worst = `topk(50, ${mean(pairs)} > 0)`;
  const runnable = `${mean(workloadRise("cpu_seconds"))} + ${mean(workloadRise("runqueue_wait_seconds"))}`;
  return table({
    title: "Who delays whom",
    description:
      "The 50 longest waits of a workload for a CPU that a neighbour (by_workload) held, over the whole time range. Waiting is in seconds per second. Share is that wait divided by the workload's runnable time.",
    width: 16,
    empty: NO_NEIGHBOURS,
    labels: [...WORKLOAD, ...NEIGHBOUR.split(", ")],
    columns: [
      { title: figures.waiting.heading, unit: figures.waiting.unit, expr: worst },
      {
        title: "Share",
        unit: "percentunit",
        warnFrom: thresholds.contention,
        expr: `${worst} / on (${waiter}) group_left () (${runnable})`,
      },
    ],
  });
}

export const node = board({
  name: "Node",
  description: "The workloads on one machine, and what they do to each other.",
  variables: [one("instance", "Node", "instance", series("pmuscope_node_info", IN_CLUSTER))],
  // A node starts many cgroups, so these marks are off until the user turns them on.
  annotations: [starts(SCOPE).enable(false)],
  rows: {
    "Who runs and who waits": [
      show(figures.cpus, 8, true),
      show(figures.waiting, 8, true),
      waitByCause(SCOPE, 8),
      waitByNeighbour(SCOPE, 8),
      whoDelaysWhom(),
      table({
        title: "Containers and services",
        description: "The 50 busiest now. A click on a workload opens its dashboard.",
        ...busiest("cgroup", [...WORKLOAD, "pod", "container"]),
      }),
      table({ ...figures.PROCESSES, ...busiest("process", [...WORKLOAD, ...figures.PROCESS]) }),
    ],
    "Who disturbs whom": [
      show(figures.switches, 8, true),
      show(figures.faults, 8, true),
      show(figures.shootdowns, 8, true),
      show(figures.ipc, 6),
      ...TLBS.map((tlb) => show(figures.walks(tlb), 6)),
      show(cacheMissRate, 6, true),
    ],
    "The exporter": exporterPanels(SCOPE, (expr) => ({ "{{instance}}": expr })),
  },
});
