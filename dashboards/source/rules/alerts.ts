// The alerts, and the templates that say what changed.
import {
  CLUSTER,
  GROUP,
  KERNEL_EVENTS,
  NEIGHBOUR,
  TARGET,
  TLBS,
  WORKLOAD,
  block,
  duration,
  lines,
  perCpuSecond,
  perInstruction,
  recorded,
} from "../promql.js";
import { runbookUrl, selectors, thresholds, windows } from "../settings.js";
import { low } from "./baselines.js";
import { runnable, waitForOthers } from "./contention.js";
import { functionThatRose } from "./functions.js";
import { hugePagesChanged } from "./huge-pages.js";
import {
  type Regression,
  ipcFell,
  kernelEventRose,
  ofEvent,
  walksRose,
  whileFiring,
} from "./regressions.js";
import {
  ALERT_EVENTS,
  HISTORY,
  ONLY_ALERT_GROUPS,
  RATE,
  RECENT,
  type Rule,
  type RuleGroup,
  scraped,
} from "./rule.js";
import { aroundTheRise, matchers, query } from "./templates.js";

const INSTANCE = `${CLUSTER}, instance`;

interface Alert {
  name: string;
  expr: string;
  minutes: string;
  labels?: Record<string, string>;
  summary: string;
  description: string;
}

function alert({ name, expr, minutes, labels, summary, description }: Alert): Rule {
  return {
    alert: name,
    expr,
    for: duration(minutes),
    labels: { severity: "warning", ...labels },
    annotations: { summary, description, runbook_url: `${runbookUrl}#${name.toLowerCase()}` },
  };
}

const of = (name: string, event: string) => ofEvent(name, event, "%[1]s");

/** Prints a figure of the comparison in $row. */
function figure(expression: string, format = "%.3g"): string {
  return `{{ range ${query(expression, "$row")} }}{{ printf "${format}" .Value }}{{ end }}`;
}

const THIS_WORKLOAD = `{{ $workload := ${matchers(WORKLOAD, "$labels")} }}`;
const PERCENT = `{{ printf "%.0f" .Value }}%`;

/** Says whether the workload waits more for others than it did, where that is measured. */
function contentionRose(): string {
  const [share, factor] = [0.05, 2];
  const ratio = `${recorded.contention}{%[1]s}`;
  const [recent, past] = [low(ratio, RECENT), low(ratio, HISTORY)];
  const percent = (expression: string) =>
    `{{ range ${query(`100 * ${expression}`, "$workload")} }}${PERCENT}{{ end }}`;
  return (
    `{{ if ${query(`${recent} > ${share} > ${factor} * ${past}`, "$workload")} }}` +
    ` Contention rose too, from ${percent(past)} to ${percent(recent)}` +
    " of the time that it wants to run." +
    `{{ else if ${query(ratio, "$workload")} }} Contention did not rise.{{ end }}`
  );
}

/** A sentence for each CPU model and revision that regressed, then the causes, then contention. */
function forEachComparison(
  { begins, lasts, alert }: Regression,
  sentence: string,
  causes: string,
): string {
  const regressed = `${begins("%[1]s")} or on () ${lasts("%[1]s")}`;
  return [
    THIS_WORKLOAD,
    `{{ range $i, $_ := ${query(regressed, "$workload")} | sortByLabel "cpu_model" }}`,
    `{{ $row := ${matchers(`${WORKLOAD}, cpu_model, revision`, ".Labels")} }}`,
    `{{ $model := ${matchers(`${WORKLOAD}, cpu_model`, ".Labels")} }}`,
    `{{ if $i }} {{ end }}On {{ .Labels.cpu_model }}, `,
    `{{ with .Labels.revision }}in revision {{ . }} against the oldest running revision`,
    `{{ else }}against the workload's own past{{ end }}, ${sentence}{{ end }}`,
    causes && aroundTheRise(alert, regressed, causes),
    contentionRose(),
  ].join("");
}

const WHO =
  "{{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.workload }}" +
  "{{ with $labels.container }} ({{ . }}){{ end }}";
const IPC_CHANGE =
  `from ${figure(`1000 / ${of(perInstruction.baseline, "cycles")}`)} ` +
  `to ${figure(`1000 / ${of(perInstruction.recent, "cycles")}`)}`;

const expression = (aggregate: string, { begins, lasts, alert }: Regression) =>
  `${aggregate} by (${WORKLOAD}) ${block(lines(begins(""), `or ${whileFiring(lasts(""), alert)}`))}`;

function tlbMissRegression(each: (typeof TLBS)[number]): Rule {
  const { tlb, walks } = each;
  const share = `${recorded.walkShare}{tlb="${tlb}",%[1]s}`;
  return alert({
    name: "TLBMissRegression",
    expr: expression("max", walksRose(each)),
    minutes: windows.regressionFor,
    labels: { tlb },
    summary: `${WHO} misses the ${tlb} TLB {{ printf "%.1f" $value }} times as often as before.`,
    description: forEachComparison(
      walksRose(each),
      `${tlb} TLB walks per 1,000 instructions rose from ${figure(of(perInstruction.baseline, walks))} ` +
        `to ${figure(of(perInstruction.recent, walks))}.` +
        `{{ if ${query(of(perInstruction.baseline, "cycles"), "$row")} }}` +
        ` Instructions per cycle went ${IPC_CHANGE}.{{ end }}` +
        `{{ range ${query(share, "$model")} }}` +
        ` These walks take {{ humanizePercentage .Value }} of the workload's cycles.{{ end }}`,
      functionThatRose({
        event: walks,
        per: perInstruction,
        what: "walks per 1,000 instructions",
        format: "%.3g",
      }) + hugePagesChanged(),
    ),
  });
}

const ipcRegression = alert({
  name: "IPCRegression",
  expr: expression("min", ipcFell),
  minutes: windows.regressionFor,
  labels: { severity: "info" },
  summary: `${WHO} runs at {{ humanizePercentage $value }} of its earlier instructions per cycle.`,
  description: forEachComparison(
    ipcFell,
    `instructions per cycle fell ${IPC_CHANGE}.`,
    functionThatRose({
      event: "cpu_seconds",
      per: { work: "cpu_seconds", scale: 100 },
      what: "of the CPU time",
      format: "%.0f%%",
    }),
  ),
});

function kernelEventRegression(each: (typeof KERNEL_EVENTS)[number]): Rule {
  const { event, what } = each;
  const { recent, baseline } = perCpuSecond;
  return alert({
    name: each.alert,
    expr: expression("max", kernelEventRose(each)),
    minutes: windows.regressionFor,
    summary: `${WHO} takes {{ printf "%.0f" $value }} ${what} per CPU-second, far more than before.`,
    description: forEachComparison(
      kernelEventRose(each),
      `${what} per CPU-second rose from ${figure(of(baseline, event), "%.0f")} ` +
        `to ${figure(of(recent, event), "%.0f")}.`,
      event === "page_faults"
        ? functionThatRose({ event, per: perCpuSecond, what: "per CPU-second", format: "%.0f" })
        : "",
    ),
  });
}

const NAMED_NEIGHBOURS = 3;

function cpuContention(): Rule {
  const scope = ["%[1]s"];
  const shares = `100 * sum by (${NEIGHBOUR}) (${waitForOthers(scope)}) / scalar(${runnable(...scope)})`;
  const neighbours = `sort_desc(topk(${NAMED_NEIGHBOURS}, ${shares} >= 1))`;
  const node = `topk(1, sum by (instance) (${waitForOthers(scope, ["instance"])}))`;
  const highest = `max_over_time(${recorded.contention}[${duration(windows.contentionFor)}])`;
  return alert({
    name: "CPUContention",
    // Once the alert fires, it takes as long to resolve as it took to fire.
    expr: lines(
      `${recorded.contention} > ${thresholds.contention}`,
      `or ${whileFiring(`${highest} > ${thresholds.contention}`, `alertname="CPUContention"`)}`,
    ),
    minutes: windows.contentionFor,
    summary: `${
      WHO
    } waits for other workloads for {{ humanizePercentage $value }} of the time that it wants to run.`,
    description:
      THIS_WORKLOAD +
      `{{ range ${query(node, "$workload")} }}It waits most on {{ .Labels.instance }}.{{ end }}` +
      `{{ with ${query(neighbours, "$workload")} }} It waits for` +
      "{{ range $i, $_ := . }}{{ if $i }},{{ end }} " +
      `{{ with .Labels.by_namespace }}{{ . }}/{{ end }}{{ .Labels.by_workload }} (${PERCENT})` +
      "{{ end }}.{{ end }}",
  });
}

const THIS_INSTANCE = `(${matchers(INSTANCE, "$labels")})`;
const availability = (...scope: string[]) =>
  scraped("pmuscope_event_available", `event=~"${ALERT_EVENTS}"`, ...scope);
const unavailable = (...scope: string[]) => `${availability(...scope)} == 0`;
const NO_PMU = `reason="no_pmu"`;
const SOME_NODE_COUNTS = `on (${CLUSTER}) ${availability()} == 1`;

const health = [
  alert({
    name: "PmuscopeDown",
    expr: `max by (${INSTANCE}) ${block(
      lines(
        `${scraped("up")} == 0 and on (${TARGET}) ${recorded.exporter}`,
        `or ${scraped("up", `job=~\`${selectors.exporterJobs}\``)} == 0`,
      ),
    )}`,
    minutes: windows.downFor,
    summary: "pmuscope on {{ $labels.instance }} does not answer.",
    description: "Its scrapes fail, so no regression on this node can be seen.",
  }),
  alert({
    name: "PmuscopeNoPMU",
    expr: lines(
      `count by (${CLUSTER}) (group by (${INSTANCE}) (${unavailable(NO_PMU)}))`,
      `unless ${SOME_NODE_COUNTS}`,
    ),
    minutes: windows.healthFor,
    labels: { severity: "info" },
    summary: `No node{{ with $labels.${CLUSTER} }} of {{ . }}{{ end }} has hardware counters.`,
    description:
      "TLBMissRegression and IPCRegression cannot fire. " +
      "The alerts on contention, page faults and shootdowns need no hardware counters.",
  }),
  alert({
    // If no node has a PMU, PmuscopeNoPMU fires once instead of this alert firing for each node.
    name: "PmuscopeNoHardwareCounters",
    expr: `count by (${INSTANCE}) ${block(
      lines(
        unavailable(`reason!="no_pmu"`),
        `or ${unavailable(NO_PMU)}`,
        `  and ${SOME_NODE_COUNTS}`,
      ),
    )}`,
    minutes: windows.healthFor,
    summary: "pmuscope on {{ $labels.instance }} lacks hardware counters that the alerts need.",
    description:
      "Not counted:" +
      `{{ range ${query(unavailable("%[1]s"), THIS_INSTANCE)} | sortByLabel "event" }}` +
      " {{ .Labels.event }} ({{ .Labels.reason }}){{ end }}. Software events are still counted.",
  }),
  alert({
    name: "PmuscopeLowCoverage",
    expr: `min by (${INSTANCE}) ${block(
      lines(
        `rate(${scraped("pmuscope_node_counted_seconds_total")}[${RATE}])`,
        `/ ignoring (${GROUP}) group_left () (rate(${scraped(
          "pmuscope_node_cpu_seconds_total",
        )}[${RATE}]) > ${thresholds.idleCpus})`,
        ONLY_ALERT_GROUPS,
      ),
    )} < ${thresholds.coverage}`,
    minutes: windows.healthFor,
    summary: "Hardware counters on {{ $labels.instance }} are rarely scheduled.",
    description:
      "They cover {{ humanizePercentage $value }} of the CPU time, where the regression alerts " +
      `need {{ humanizePercentage ${thresholds.coverage} }}.`,
  }),
  alert({
    // The second term finds a table that filled before the first scrape and has stayed full.
    name: "PmuscopeOverflow",
    expr: `group by (${INSTANCE}) ${block(
      lines(
        `increase(${scraped("pmuscope_overflow_total")}[${duration(windows.overflow)}]) > 0`,
        `or rate(${scraped("pmuscope_cgroup_cpu_seconds_total", `cgroup="(other)"`)}[${RATE}]) > 0`,
        `  and on (${TARGET}) ${scraped("pmuscope_overflow_total", `table!="process"`)} > 0`,
      ),
    )}`,
    minutes: windows.healthFor,
    summary:
      "pmuscope on {{ $labels.instance }} has reached a limit on cgroups, processes or threads.",
    description:
      "Some work is summed under (other), where no alert sees it. Overflows since the start:" +
      `{{ range ${query(
        `${scraped("pmuscope_overflow_total", "%[1]s")} > 0`,
        THIS_INSTANCE,
      )} | sortByLabel "table" }}` +
      " {{ humanize .Value }} ({{ .Labels.table }} table){{ end }}.",
  }),
];

export const alertGroups: RuleGroup[] = [
  {
    name: "pmuscope.regressions",
    interval: duration(windows.evaluation),
    rules: [
      ...TLBS.map(tlbMissRegression),
      ipcRegression,
      ...KERNEL_EVENTS.map(kernelEventRegression),
      cpuContention(),
    ],
  },
  { name: "pmuscope.health", interval: duration(windows.evaluation), rules: health },
];
