// The Workload dashboard: one workload by revision, then by pod and process.
import { CGROUP, TARGET, TLBS, joinLabel, series } from "../promql.js";
import { IN_CLUSTER, any, board, cgroups, one } from "./board.js";
import * as figures from "./figures.js";
import { graph, table } from "./panels.js";
import * as rates from "./rates.js";
import { startTime, starts, waitByCause, waitByNeighbour } from "./waits.js";

const NAMESPACE = `namespace=~"$namespace"`;
const THE_WORKLOAD = [NAMESPACE, `workload="$workload"`];
const SCOPE = [...THE_WORKLOAD, `container=~"$container"`, `pod=~"$pod"`, `instance=~"$instance"`];

const HERE = [IN_CLUSTER, ...SCOPE];

const pick = (name: string) => series(name, ...HERE);
const rate = (level: string, stem: string) => rates.rate(pick(`pmuscope_${level}_${stem}_total`));

/** Names a line by container and revision, of which a plain host has neither. */
function byRevision(expr: string, aggregate = "sum"): string {
  // A short job's series may have ended within the window. One that is still there is newer.
  const all = cgroups(...SCOPE);
  const info = `${all} or on (${CGROUP}) last_over_time(${all}[$__rate_interval])`;
  const joined = `${expr} ${joinLabel("revision", CGROUP, info)}`;
  const named = `label_join(${joined}, "line", " ", "container", "revision")`;
  return `${aggregate} by (line) (label_replace(label_replace(${named}, "line", "$1", "line", " ?(.*?) ?"), "line", "(whole workload)", "line", ""))`;
}

const LEGEND = "{{line}}";
const show = (figure: figures.Figure, width: number) =>
  figures.figureGraph(figure, width, { [LEGEND]: (stem) => byRevision(rate("cgroup", stem)) });
const memory = (kind: string) => byRevision(pick(`pmuscope_cgroup_memory_${kind}_bytes`));
const NEEDS_MEMORY = "Needs the memory controller on this cgroup";

function busiest(level: string, labels: string[]) {
  const sum = (stem: string) => `sum by (${labels.join(", ")}) (${rate(level, stem)})`;
  return { width: 24, labels, columns: figures.busiestColumns(sum) };
}

export const workload = board({
  name: "Workload",
  description: "One workload by container and revision, with what it waits for and its misses.",
  variables: [
    any("namespace", "Namespace", "namespace", cgroups()),
    one("workload", "Workload", "workload", cgroups(NAMESPACE)),
    any("container", "Container", "container", cgroups(...THE_WORKLOAD)),
    any("pod", "Pod", "pod", cgroups(...THE_WORKLOAD)),
    any("instance", "Node", "instance", cgroups(...THE_WORKLOAD)),
  ],
  annotations: [starts(HERE)],
  rows: {
    "Running and waiting": [
      show(figures.cpus, 8),
      waitByCause(HERE, 8),
      waitByNeighbour(HERE, 8),
      show(figures.systemShare, 6),
      show(figures.faultsPerCpuSecond, 6),
      show(figures.preemptions, 6),
      graph({
        title: "Time since the last start",
        description:
          "The age of the youngest cgroup. It falls to 0 when a service restarts or a container starts.",
        width: 6,
        unit: "s",
        lines: { [LEGEND]: `time() - ${byRevision(startTime(HERE), "max")}` },
      }),
    ],
    "Pods and processes": [
      table({
        title: "Pods",
        description:
          "The 50 busiest now, or on a plain host the workload on each node. One odd row points to a node; all rows alike, to the code or its input.",
        height: 6,
        ...busiest("cgroup", ["instance", "pod", "container"]),
      }),
      table({
        ...figures.PROCESSES,
        ...busiest("process", ["instance", "pod", "container", ...figures.PROCESS]),
      }),
    ],
    "TLB walks and their cost": [
      ...TLBS.map((tlb) => show(figures.walks(tlb), 12)),
      show(figures.ipc, 8),
      ...TLBS.map((tlb) => show(figures.walkShare(tlb), 8)),
    ],
    "Usual causes": [
      show(figures.faults, 6),
      show(figures.majorFaults, 6),
      show(figures.switches, 6),
      show(figures.shootdowns, 6),
      graph({
        title: "Anonymous memory",
        description:
          "Heap and stacks, summed over pods. A larger working set needs more TLB entries.",
        width: 12,
        unit: "bytes",
        empty: NEEDS_MEMORY,
        lines: { [LEGEND]: memory("anon") },
      }),
      graph({
        title: "Anonymous memory in huge pages",
        description:
          "The share in transparent huge pages. If it falls as data TLB walks rise, look at the node's huge page setting and at fragmentation.",
        width: 12,
        unit: "percentunit",
        empty: NEEDS_MEMORY,
        lines: { [LEGEND]: figures.ratio(memory("anon_huge"), memory("anon")) },
      }).max(1),
    ],
    "Caches and branches": [
      show(figures.l1Misses, 8),
      show(figures.cacheMisses, 8),
      show(figures.branchMisses, 8),
    ],
    "Why a panel is empty": [
      figures.eventsNotCounted(
        `(${series("pmuscope_event_available", IN_CLUSTER)} and on (${TARGET}) ${cgroups(...SCOPE)})`,
        24,
      ),
    ],
  },
});
