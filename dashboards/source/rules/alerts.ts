// The alerts, and the templates that say what changed.
import { CLUSTER, TARGET, TLBS, WORKLOAD, block, duration, lines, recorded } from "../promql.js";
import { runbookUrl, selectors, thresholds, windows } from "../settings.js";
import { ALERT_EVENTS, ONLY_ALERT_GROUPS, type Rule, type RuleGroup, scraped } from "./rule.js";

const INSTANCE = `${CLUSTER}, instance`;
const RATE = duration(windows.rate);

interface Alert {
  name: string;
  expr: string;
  minutes: number;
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

/** A template expression for matchers on the given labels. %q keeps any name a string. */
function matchers(labels: string, from: string): string {
  const names = labels.split(", ");
  const format = names.map((name) => `${name}=%q`).join(",");
  return `printf "${format}" ${names.map((name) => `${from}.${name}`).join(" ")}`;
}

/** A template's query, in which each %[1]s stands for the matchers in `variable`. */
function query(expression: string, variable: string): string {
  return `query (printf \`${expression}\` ${variable})`;
}

const of = (name: string, event: string, scope = "%[1]s") =>
  `${name}{event="${event}"${scope && `,${scope}`}}`;

/** Prints a figure of the comparison in $row. */
function figure(expression: string): string {
  return `{{ range ${query(expression, "$row")} }}{{ printf "%.3g" .Value }}{{ end }}`;
}

/** One sentence for each CPU model and revision that `regressed` finds. */
function forEachComparison(regressed: string, sentence: string): string {
  return [
    `{{ $workload := ${matchers(WORKLOAD, "$labels")} }}`,
    `{{ range $i, $_ := ${query(regressed, "$workload")} | sortByLabel "cpu_model" }}`,
    `{{ $row := ${matchers(`${WORKLOAD}, cpu_model, revision`, ".Labels")} }}`,
    `{{ $model := ${matchers(`${WORKLOAD}, cpu_model`, ".Labels")} }}`,
    `{{ if $i }} {{ end }}On {{ .Labels.cpu_model }}, `,
    `{{ with .Labels.revision }}in revision {{ . }} against the oldest running revision`,
    `{{ else }}against the workload's own past{{ end }}, ${sentence}{{ end }}`,
  ].join("");
}

const WHO =
  "{{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.workload }}" +
  "{{ with $labels.container }} ({{ . }}){{ end }}";
const IPC_CHANGE =
  `from ${figure(`1000 / ${of(recorded.baseline, "cycles")}`)} ` +
  `to ${figure(`1000 / ${of(recorded.recent, "cycles")}`)}`;

function tlbMissRegression({ tlb, walks }: (typeof TLBS)[number]): Rule {
  const regressed = (scope?: string) =>
    `(${of(recorded.recent, walks, scope)} > ${thresholds.negligibleWalks[tlb]})` +
    ` / ${of(recorded.baseline, walks, scope)} > ${thresholds.walkFactor}`;
  const share = `${recorded.walkShare}{tlb="${tlb}",%[1]s}`;
  return alert({
    name: "TLBMissRegression",
    expr: `max by (${WORKLOAD}) ${block(regressed(""))}`,
    minutes: windows.regressionFor,
    labels: { tlb },
    summary: `${WHO} misses the ${tlb} TLB {{ printf "%.1f" $value }} times as often as before.`,
    description: forEachComparison(
      regressed(),
      `${tlb} TLB walks per 1,000 instructions rose from ${figure(of(recorded.baseline, walks))} ` +
        `to ${figure(of(recorded.recent, walks))}.` +
        `{{ if ${query(of(recorded.baseline, "cycles"), "$row")} }}` +
        ` Instructions per cycle went ${IPC_CHANGE}.{{ end }}` +
        `{{ range ${query(share, "$model")} }}` +
        ` These walks take {{ humanizePercentage .Value }} of the workload's cycles.{{ end }}`,
    ),
  });
}

const ipcFell = (scope?: string) =>
  `${of(recorded.baseline, "cycles", scope)} / ${of(recorded.recent, "cycles", scope)}` +
  ` < ${thresholds.ipcFactor}`;

const ipcRegression = alert({
  name: "IPCRegression",
  expr: `min by (${WORKLOAD}) ${block(ipcFell(""))}`,
  minutes: windows.regressionFor,
  labels: { severity: "info" },
  summary: `${WHO} runs at {{ humanizePercentage $value }} of its earlier instructions per cycle.`,
  description: forEachComparison(ipcFell(), `instructions per cycle fell ${IPC_CHANGE}.`),
});

const THIS_INSTANCE = `(${matchers(INSTANCE, "$labels")})`;
const unavailable = (...scope: string[]) =>
  `${scraped("pmuscope_event_available", `event=~"${ALERT_EVENTS}"`, ...scope)} == 0`;

const health = [
  alert({
    name: "PmuscopeDown",
    expr: `max by (${INSTANCE}) ${block(
      lines(
        `${scraped("up")} == 0 and on (${TARGET}) ${recorded.exporter}`,
        `or ${scraped("up", `job=~${JSON.stringify(selectors.exporterJobs)}`)} == 0`,
      ),
    )}`,
    minutes: windows.downFor,
    summary: "pmuscope on {{ $labels.instance }} does not answer.",
    description: "Its scrapes fail, so no regression on this node can be seen.",
  }),
  alert({
    name: "PmuscopeNoHardwareCounters",
    expr: `count by (${INSTANCE}) (${unavailable()})`,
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
        `/ ignoring (group) group_left () (rate(${scraped("pmuscope_node_cpu_seconds_total")}[${RATE}]) > ${thresholds.idleCpus})`,
        ONLY_ALERT_GROUPS,
      ),
    )} < ${thresholds.coverage}`,
    minutes: windows.healthFor,
    summary: "Hardware counters on {{ $labels.instance }} hardly run.",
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
    summary: "pmuscope on {{ $labels.instance }} has run out of room for names.",
    description:
      "Some work is summed under (other), where no alert sees it. Overflows since the start:" +
      `{{ range ${query(`${scraped("pmuscope_overflow_total", "%[1]s")} > 0`, THIS_INSTANCE)} | sortByLabel "table" }}` +
      " {{ humanize .Value }} ({{ .Labels.table }} table){{ end }}.",
  }),
];

export const alertGroups: RuleGroup[] = [
  {
    name: "pmuscope.regressions",
    interval: duration(windows.evaluation),
    rules: [...TLBS.map(tlbMissRegression), ipcRegression],
  },
  { name: "pmuscope.health", interval: duration(windows.evaluation), rules: health },
];
