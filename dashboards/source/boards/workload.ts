// The Workload dashboard: one workload by revision, then by pod and process.
import { CGROUP, CLUSTER, TARGET, TLBS, TOPDOWN, joinLabel, recorded, series } from "../promql.js";
import { IN_CLUSTER, any, board, cgroups, one } from "./board.js";
import * as figures from "./figures.js";
import { NEEDS_PROFILE, PROFILED, addressVariable, flameGraphs, functions } from "./functions.js";
import { graph, table } from "./panels.js";
import * as rates from "./rates.js";
import { startTime, starts, waitByCause, waitByNeighbour } from "./waits.js";

const NAMESPACE = `namespace=~"$namespace"`;
const THE_WORKLOAD = [NAMESPACE, `workload="$workload"`];
const SCOPE = [...THE_WORKLOAD, `container=~"$container"`, `pod=~"$pod"`, `instance=~"$instance"`];

const HERE = [IN_CLUSTER, ...SCOPE];

const pick = (name: string) => series(name, ...HERE);
const rate = (level: string, stem: string) => rates.rate(pick(`pmuscope_${level}_${stem}_total`));

/** Names a line by container and revision. A host outside Kubernetes may have neither. */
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

const NEEDS_V2 = "Needs the memory controller of cgroup v2";

function busiest(level: string, labels: string[]) {
  const sum = (stem: string) => `sum by (${labels.join(", ")}) (${rate(level, stem)})`;
  return { width: 24, labels, columns: figures.busiestColumns(sum) };
}

/** The mean rates over the time range, so that a revision that has ended is there too. */
function byFunction(stem: string, by: string): string {
  const info = `last_over_time(${cgroups(...SCOPE)}[${rates.STEP}])`;
  const rises = `${rates.rise(functions(stem, ...HERE))} ${joinLabel("revision", CGROUP, info)}`;
  return rates.mean(`sum by (${by}) (${rises})`);
}

function functionGraph(stem: string, title: string) {
  const counter = functions(stem, ...HERE);
  const busiest = `topk(8, ${rates.total(`sum by (function) (${rates.rise(counter)})`, "@ end()")} > 0)`;
  const info = `last_over_time(${cgroups(...SCOPE)}[$__rate_interval])`;
  const rate = `${rates.rate(counter)} ${joinLabel("revision", CGROUP, info)}`;
  return graph({
    title: `Functions by ${title}`,
    description:
      "Events per second for the top eight functions, by revision. Each sample goes to the innermost function of the workload's own code, so the figures are estimates.",
    width: 12,
    unit: "short",
    stacked: true,
    empty: NEEDS_PROFILE,
    lines: {
      "{{function}} {{revision}}": `sum by (function, revision) (${rate}) and on (function) ${busiest}`,
    },
  });
}

const functionColumn = (title: string, stem: string) =>
  ({ title, unit: "short", expr: byFunction(stem, "function, revision") }) as const;

const topdown = Object.entries(TOPDOWN).map(([share, [title, description]]) =>
  graph({
    title,
    description: `${description} The share covers all pods and nodes of a revision.`,
    width: 6,
    unit: "percentunit",
    empty: "Needs --events=default,topdown and the recording rules",
    lines: {
      "{{container}} {{revision}} {{cpu_model}}": series(
        recorded.topdown,
        IN_CLUSTER,
        ...THE_WORKLOAD,
        `container=~"$container"`,
        `share="${share}"`,
      ),
    },
  }).max(1),
);

export const workload = board({
  name: "Workload",
  description: "One workload by container and revision, with what it waits for and its misses.",
  variables: [
    any("namespace", "Namespace", "namespace", cgroups()),
    one("workload", "Workload", "workload", cgroups(NAMESPACE)),
    any("container", "Container", "container", cgroups(...THE_WORKLOAD)),
    any("pod", "Pod", "pod", cgroups(...THE_WORKLOAD)),
    any("instance", "Node", "instance", cgroups(...THE_WORKLOAD)),
    addressVariable(),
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
          "The 50 busiest pods now; outside Kubernetes, the workload on each node. If one row stands out, suspect its node. If all rows changed alike, suspect the code or its input.",
        height: 6,
        ...busiest("cgroup", [CLUSTER, "instance", "pod", "container"]),
      }),
      table({
        ...figures.PROCESSES,
        ...busiest("process", [CLUSTER, "instance", "pod", "container", ...figures.PROCESS]),
      }),
    ],
    Functions: [
      table({
        title: "Functions",
        description:
          "Mean rates over the time range, by the innermost function of the workload's own code. (other) holds the functions with a small share, and stacks with none of the workload's own code.",
        width: 14,
        empty: NEEDS_PROFILE,
        labels: ["function", "revision"],
        columns: [
          functionColumn("CPUs", "cpu_seconds"),
          functionColumn("Faults/s", "page_faults"),
          ...TLBS.map(({ tlb, walks }) => functionColumn(`${tlb[0]}TLB walks/s`, walks)),
        ],
      }),
      flameGraphs(
        byFunction("cpu_seconds", "instance, namespace, workload, revision"),
        ["namespace", "workload", "revision"],
        "Where each revision ran.",
        10,
      ),
      ...PROFILED.map(({ stem, title }) => functionGraph(stem, title)),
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
          "The share in transparent huge pages. If it falls as data TLB walks rise, run pmuscope pages on the node.",
        width: 12,
        unit: "percentunit",
        empty: NEEDS_MEMORY,
        lines: { [LEGEND]: figures.ratio(memory("anon_huge"), memory("anon")) },
      }).max(1),
      graph({
        title: "Nodes by huge-page mode",
        description:
          "The nodes that run the workload, by their mode of transparent huge pages. Run pmuscope pages on a node to see why memory is not on huge pages.",
        width: 8,
        unit: "short",
        stacked: true,
        empty: "The kernel has no transparent huge pages",
        lines: {
          "{{enabled}}": `count by (enabled) (${series("pmuscope_node_huge_page_info", IN_CLUSTER)} and on (${
            TARGET
          }) ${cgroups(...SCOPE)})`,
        },
      }),
      graph({
        title: "Huge pages given and refused",
        description:
          "Huge pages per second that the workload got at a page fault or by a collapse. Refused counts the faults that fell back to small pages, for all workloads on the same nodes.",
        width: 8,
        unit: "short",
        empty: NEEDS_V2,
        lines: {
          "at a fault": `sum(rate(${pick("pmuscope_cgroup_huge_page_faults_total")}[$__rate_interval]))`,
          collapsed: `sum(rate(${pick("pmuscope_cgroup_huge_page_collapses_total")}[$__rate_interval]))`,
          "refused on its nodes": `sum(rate(${series(
            "pmuscope_node_huge_page_fallbacks_total",
            IN_CLUSTER,
          )}[$__rate_interval]) and on (${TARGET}) ${cgroups(...SCOPE)})`,
        },
      }),
      graph({
        title: "Page tables",
        description:
          "Summed over pods. Page tables grow large when many processes map the same shared memory with small pages.",
        width: 8,
        unit: "bytes",
        empty: NEEDS_V2,
        lines: { [LEGEND]: memory("page_table") },
      }),
    ],
    "Caches and branches": [
      show(figures.l1Misses, 8),
      show(figures.cacheMisses, 8),
      show(figures.branchMisses, 8),
    ],
    "Top-down: what became of the issue slots": topdown,
    "Why a panel is empty": [
      figures.eventsNotCounted(
        `(${series("pmuscope_event_available", IN_CLUSTER)} and on (${TARGET}) ${cgroups(
          ...SCOPE,
        )})`,
        24,
      ),
    ],
  },
});
