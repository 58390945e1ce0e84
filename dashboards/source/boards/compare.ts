// The Compare dashboard: two revisions, workloads, nodes or times side by side.
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import { ELAPSED, formula } from "../catalogue.js";
import { CGROUP, TLBS, joinLabel, labelled, series } from "../promql.js";
import { IN_CLUSTER, any, board, cgroups, one } from "./board.js";
import * as figures from "./figures.js";
import { NEEDS_PROFILE, PROFILED, addressVariable, flameGraphs, functions } from "./functions.js";
import { table } from "./panels.js";
import { STEP, mean, rate, rise } from "./rates.js";

type Side = "a" | "b";

/** Prometheus 2 refuses an offset of zero. */
const NO_OFFSET = "1ms";
const EXAMPLE_COUNTER = `http_requests_total{job="my-service"}`;

const theWorkload = (side: Side) => [
  `namespace=~"$namespace_${side}"`,
  `workload="$workload_${side}"`,
];

function variables(side: Side) {
  const title = (text: string) => `${side.toUpperCase()}: ${text}`;
  const ofWorkload = (label: string, text = label) =>
    any(`${label}_${side}`, title(text), label, cgroups(...theWorkload(side)));
  return [
    any(`namespace_${side}`, title("namespace"), "namespace", cgroups()),
    one(
      `workload_${side}`,
      title("workload"),
      "workload",
      cgroups(`namespace=~"$namespace_${side}"`),
    ),
    ofWorkload("container"),
    ofWorkload("revision"),
    ofWorkload("instance", "node"),
    new dashboard.CustomVariableBuilder(`offset_${side}`)
      .label(title("earlier by"))
      .values(`nothing : ${NO_OFFSET},1h,3h,6h,12h,1d,7d`)
      .current({ text: "nothing", value: NO_OFFSET }),
    new dashboard.TextBoxVariableBuilder(`requests_${side}`)
      .label(title("request counter"))
      .description("A selector for a counter of the operations that this side's pods complete.")
      .defaultValue(EXAMPLE_COUNTER)
      .current({ text: EXAMPLE_COUNTER, value: EXAMPLE_COUNTER }),
  ];
}

const scope = (side: Side) => [
  ...theWorkload(side),
  `container=~"$container_${side}"`,
  `instance=~"$instance_${side}"`,
];

const offset = (side: Side) => `offset $offset_${side}`;

function inRevision(side: Side, window: string): string {
  const info = cgroups(...scope(side), `revision=~"$revision_${side}"`);
  return `and on (${CGROUP}) present_over_time(${info}[${window}])`;
}

const counter = (side: Side, stem: string) =>
  series(`pmuscope_cgroup_${stem}_total`, IN_CLUSTER, ...scope(side));

/** Over time. The subquery applies the side's offset, since a selector can have only one. */
function atEachMoment(side: Side): figures.Sum {
  return (stem) => {
    const sum = `sum(${rate(counter(side, stem))} ${inRevision(side, "$__rate_interval")})`;
    return `last_over_time(${sum}[${STEP}:${STEP}] ${offset(side)})`;
  };
}

/** The mean rate of each event that the exporter has, whatever its name. */
function events(side: Side, stems: string): string {
  // Coverage and the split of the wait are not events.
  const names = `__name__=~"pmuscope_cgroup_(${stems})_total", __name__!~".+_(counted|delayed)_seconds_total"`;
  const rises = rise(
    series("", names, IN_CLUSTER, ...scope(side)),
    (expr) => `label_replace(${expr}, "event", "$1", "__name__", "pmuscope_cgroup_(.+)_total")`,
  );
  return mean(`sum by (event) (${rises} ${inRevision(side, STEP)})`, offset(side));
}

const TIMES = ".+_seconds";

/** Every other event, divided by the event `stem`. */
function eventsPer(side: Side, stem: string): string {
  const divisor = events(side, stem);
  return `(${events(side, ".+")} unless ${divisor}) / on () group_left () (${divisor} > 0)`;
}

function sideBySide(label: string, expr: (side: Side) => string) {
  return {
    width: 12,
    height: 10,
    labels: [label],
    sortBy: "B / A",
    columns: [
      { title: "A", unit: "short", expr: expr("a") },
      { title: "B", unit: "short", expr: expr("b") },
      {
        title: "B / A",
        unit: "suffix:×",
        warnFrom: 1.5,
        expr: figures.ratio(`(${expr("b")})`, `(${expr("a")})`),
      },
    ],
  } satisfies Partial<Parameters<typeof table>[0]>;
}

const DERIVED = [
  ...["cpus_utilized", "cpus_waited_for", "ipc", "ghz"].map(formula),
  ...["system_time_share", "branch_miss_share", "l1_dcache_miss_share", "llc_miss_share"].map(
    formula,
  ),
  ...TLBS.map(({ share }) => share),
].map((each) => {
  const { title, unit } = figures.named(each.key);
  const [suffix, percent] = unit === "percentunit" ? [", %", 100] : ["", 1];
  return { ...each, title: title + suffix, scale: percent * (each.scale ?? 1) };
});

/**
 * Joins the events to a list of the figures. A query for each figure would take the dashboard past
 * the 256 KiB that `kubectl apply` allows its ConfigMap.
 */
function derived(side: Side): string {
  const part = (role: "numerator" | "denominator") => {
    const list = DERIVED.map((each) => {
      const factor = `vector(${role === "numerator" ? each.scale : 1})`;
      return labelled("event", each[role], labelled("figure", each.title, factor));
    });
    const stems = [...new Set(DERIVED.map((each) => each[role]))].join("|");
    const rates = `${events(side, stems)} or ${labelled("event", ELAPSED, "vector(1)")}`;
    return `sum by (figure) ((${list.join(" or ")}) * on (event) group_left () (${rates}))`;
  };
  return figures.ratio(part("numerator"), part("denominator"));
}

function perOperation(side: Side): string {
  const times = events(side, TIMES);
  const nanoseconds = `label_replace(label_replace(1e9 * ${times}, "event", "$1 nanoseconds", "event", "(.+)_seconds"), "event", "CPU nanoseconds", "event", "cpu nanoseconds")`;
  const counts = `(${events(side, ".+")} unless ${times}) or ${nanoseconds}`;
  const requests = `sum(rate((\${requests_${side}:raw})[$__range:${STEP}] ${offset(side)}))`;
  return `(${counts}) / on () group_left () (${requests} > 0)`;
}

const functionRises = (side: Side, stem: string) =>
  `${rise(functions(stem, IN_CLUSTER, ...scope(side)))} ${inRevision(side, STEP)}`;

/** A function that only one side has counts as 0 on the other, so a new one can rank first. */
function functionChanges(stem: string, title: string) {
  const perCpuSecond = (side: Side) =>
    `(${mean(`sum by (function) (${functionRises(side, stem)})`, offset(side))}` +
    ` / on () group_left () (${mean(`sum(${functionRises(side, "cpu_seconds")})`, offset(side))} > 0))`;
  const [a, b] = [perCpuSecond("a"), perCpuSecond("b")];
  return table({
    title: `Functions by ${title}`,
    description:
      "Events per second of each side's CPU time, by the innermost function of the workload's own code. The largest rise is first.",
    width: 12,
    empty: NEEDS_PROFILE,
    labels: ["function"],
    sortBy: "B − A",
    columns: [
      { title: "A", unit: "short", expr: a },
      { title: "B", unit: "short", expr: b },
      {
        title: "B − A",
        unit: "short",
        expr: `sum by (function) (${b} or ${labelled("side", "a", `-${a}`)})`,
      },
    ],
  });
}

/** The nodes of side B. Each gets the revision of side A that ran there most, unless it is B's. */
function comparedFlameGraphs() {
  const cpus = (side: Side) => {
    const info = `last_over_time(${cgroups(...scope(side))}[${STEP}])`;
    const rises = `(${functionRises(side, "cpu_seconds")}) ${joinLabel("revision", CGROUP, info)}`;
    return mean(`sum by (instance, namespace, workload, revision) (${rises})`, offset(side));
  };
  const on = "instance, namespace, workload";
  const most = `topk by (${on}) (1, ${cpus("a")})`;
  const base = `label_replace(${most}, "base_revision", "$1", "revision", "(.*)")`;
  const paired = `(${cpus("b")} unless ${most}) + on (${on}) group_left (base_revision) 0 * ${base}`;
  return flameGraphs(
    `${paired} or on (${on}, revision) ${cpus("b")}`,
    ["namespace", "workload", "revision", "base_revision"],
    "The nodes where side B ran. If side A's revision ran there too, the flame graph is coloured by the change from A to B.",
    24,
  );
}

const bothSides = (figure: figures.Figure, width: number) =>
  figures.figureGraph(figure, width, { A: atEachMoment("a"), B: atEachMoment("b") });

export const compare = board({
  name: "Compare",
  description: "Two revisions, workloads, nodes or times side by side, over the chosen time range.",
  variables: [...variables("a"), ...variables("b"), addressVariable()],
  rows: {
    "Side by side": [
      table({
        title: "Per second of CPU time",
        description:
          "Each counted event divided by CPU time. The largest rise is first. This table needs no hardware counters.",
        ...sideBySide("event", (side) => eventsPer(side, "cpu_seconds")),
      }),
      table({
        title: "Derived figures",
        description:
          "The ratios that perf stat prints beside its counts. The TLB miss rate is left out, because the TLB load event means something different on each CPU.",
        ...sideBySide("figure", derived),
      }),
      ...[figures.cpus, figures.waiting, figures.systemShare, figures.faultsPerCpuSecond].map(
        (figure) => bothSides(figure, 6),
      ),
    ],
    Functions: [
      ...PROFILED.map(({ stem, title }) => functionChanges(stem, title)),
      comparedFlameGraphs(),
    ],
    "Per operation and per instruction": [
      table({
        title: "Per operation",
        description:
          "Each event divided by the request counter named at the top. Compare two versions by CPU time per operation. IPC and miss rates only explain the difference.",
        empty: "Name each side's request counter at the top",
        ...sideBySide("event", perOperation),
      }),
      table({
        title: "Per 1,000 instructions",
        description:
          "Each counted event per 1,000 instructions, which does not depend on the amount of traffic. The largest rise is first.",
        empty: figures.NEEDS_PMU,
        ...sideBySide(
          "event",
          (side) => `1000 * ${eventsPer(side, "instructions")} unless ${events(side, TIMES)}`,
        ),
      }),
      ...[...TLBS.map(figures.walks), figures.ipc].map((figure) => bothSides(figure, 8)),
    ],
    "Why a panel is empty": [
      figures.eventsNotCounted(series("pmuscope_event_available", IN_CLUSTER), 24),
    ],
  },
});
