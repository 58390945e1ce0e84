// The Workload dashboard: one workload by revision, then by pod and process.
import { CGROUP, TARGET, TLBS, joinLabel, series } from "../promql.js";
import { IN_CLUSTER, any, board, cgroups, one } from "./board.js";
import * as figures from "./figures.js";
import { graph, table } from "./panels.js";

const NAMESPACE = `namespace=~"$namespace"`;
const THE_WORKLOAD = [NAMESPACE, `workload="$workload"`];
const SCOPE = [...THE_WORKLOAD, `container=~"$container"`, `pod=~"$pod"`, `instance=~"$instance"`];

const pick = (name: string) => series(name, IN_CLUSTER, ...SCOPE);
const rate = (level: string, stem: string) =>
  `rate(${pick(`pmuscope_${level}_${stem}_total`)}[$__rate_interval])`;

/** Names a line by container and revision, of which a plain host has neither. */
function byRevision(expr: string): string {
  const joined = `${expr} ${joinLabel("revision", CGROUP, cgroups(...SCOPE))}`;
  const named = `label_join(${joined}, "line", " ", "container", "revision")`;
  return `sum by (line) (label_replace(label_replace(${named}, "line", "$1", "line", " ?(.*?) ?"), "line", "(whole workload)", "line", ""))`;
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
  description: "One workload by container and revision, with the usual causes of TLB misses.",
  variables: [
    any("namespace", "Namespace", "namespace", cgroups()),
    one("workload", "Workload", "workload", cgroups(NAMESPACE)),
    any("container", "Container", "container", cgroups(...THE_WORKLOAD)),
    any("pod", "Pod", "pod", cgroups(...THE_WORKLOAD)),
    any("instance", "Node", "instance", cgroups(...THE_WORKLOAD)),
  ],
  rows: {
    "TLB walks and their cost": [
      ...TLBS.map((tlb) => show(figures.walks(tlb), 12)),
      show(figures.ipc, 6),
      show(figures.cpus, 6),
      ...TLBS.map((tlb) => show(figures.walkShare(tlb), 6)),
    ],
    "Usual causes": [
      show(figures.faults, 8),
      show(figures.switches, 8),
      show(figures.shootdowns, 8),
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
    "Pods and processes": [
      table({
        title: "Pods",
        description:
          "The 50 busiest, or on a plain host the workload on each node. One odd row points to a node; all rows alike, to the code or its input.",
        ...busiest("cgroup", ["instance", "pod", "container"]),
      }),
      table({
        title: "Processes",
        description: "The 50 busiest, by the name of the main thread.",
        empty: "Needs --process.by=comm or pid",
        ...busiest("process", ["instance", "pod", "container", "comm", "pid"]),
      }),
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
