// From counters per cgroup to figures per workload and CPU model, and the groups of all records.
import { formula } from "../catalogue.js";
import {
  type Basis,
  GROUP,
  TARGET,
  TLBS,
  block,
  duration,
  joinLabel,
  labelled,
  lines,
  perCpuSecond,
  perInstruction,
  recorded,
} from "../promql.js";
import { thresholds, windows } from "../settings.js";
import { comparisons, pastBaselines } from "./baselines.js";
import { contention } from "./contention.js";
import { revisionAges } from "./revisions.js";
import {
  JUDGED,
  MODEL,
  NAMED_CGROUP,
  ONLY_ALERT_GROUPS,
  RATE,
  RECENT,
  REVISION,
  type Rule,
  type RuleGroup,
  WITH_MODEL,
  counter,
  perSecond,
  scraped,
  withRevisionAndModel,
} from "./rule.js";
import { topdown } from "./topdown.js";

const IPC = formula("ipc");

/** Gives cgroups the revision and CPU model that they have in that series, and drops the others. */
const among = (judged: string) =>
  joinLabel("revision, cpu_model", NAMED_CGROUP, `0 * ${judged} + 1`);

/** Cgroups with so few samples that one sample more or fewer would look like a change. */
function tooFewSamples(): string {
  const rate = (stem: string) => `rate(${counter(stem)}[${RATE}])`;
  const leastInstructions = TLBS.map(({ tlb, floor, walks }) => {
    const period = scraped("pmuscope_sampling_period", `event="${walks}"`);
    const least = `on (${TARGET}) group_left () (${thresholds.samples} * (max_over_time(${period}[${RATE}]) > 0) / ${windows.rate} / 60)`;
    // The instructions that would give enough samples at three times the floor.
    const enough = `(0 * (${rate(walks)} < ${least}) + ${least}) * 1000 / (3 * ${floor})`;
    return labelled("tlb", tlb, enough);
  });
  return `${rate("instructions")} < max without (tlb) ${block(leastInstructions.join("\nor "))}`;
}

/**
 * A node that lacks the event must not add its work to the divisor. Both halves come from scraped
 * series, since under vmalert a recorded one may be one evaluation older.
 */
function perWork(basis: Basis, events: readonly string[]): Rule {
  const each = (expression: (event: string) => string) =>
    block(events.map((event) => labelled("event", event, expression(event))).join("\nor "));
  const sum = (...parts: string[]) =>
    `sum by (${REVISION}, event) ${block(lines(...parts, among(basis.judged)))}`;
  const factor = basis.scale === 1 ? "" : `${basis.scale} * `;
  return {
    record: basis.revisionEvents,
    expr: lines(
      factor + sum(each(perSecond)),
      `/ ${sum(
        each((event) => `(0 * ${counter(event)} + 1)`),
        `* ignoring (event) group_left () ${perSecond(basis.work)}`,
      )}`,
    ),
  };
}

/** Each event divided by `work`, by revision and then by workload. `work` selects the cgroups. */
function ratios(basis: Basis, work: string, events: readonly string[]): Rule[] {
  const weights = `on (${REVISION}) group_left () ${basis.revisionWork}`;
  return [
    { record: basis.judged, expr: work },
    { record: basis.revisionWork, expr: `sum by (${REVISION}) (${basis.judged})` },
    perWork(basis, events),
    {
      record: basis.events,
      expr: lines(
        `sum by (${MODEL}, event) (${basis.revisionEvents} * ${weights})`,
        `/ sum by (${MODEL}, event) ((0 * ${basis.revisionEvents} + 1) * ${weights})`,
      ),
    },
  ];
}

function sumByModel(expression: string): string {
  return `sum by (${MODEL}) ${block(lines(expression, WITH_MODEL))}`;
}

const byCgroup = (expression: string) => `sum by (${NAMED_CGROUP}) ${block(expression)}`;

/** Reading a counter of every cgroup is most of the cost, so this builds on the judged CPU time. */
const trustedInstructions = lines(
  byCgroup(lines(`${perSecond("instructions")} > 0`, `unless ${block(tooFewSamples())}`)),
  among(perCpuSecond.judged),
  `unless on (${NAMED_CGROUP}) ${block(
    lines(
      `min by (${NAMED_CGROUP}) ${block(lines(perSecond("counted_seconds"), ONLY_ALERT_GROUPS))}`,
      `< ${thresholds.coverage} * max by (${NAMED_CGROUP}) (${perCpuSecond.judged})`,
    ),
  )}`,
);

const hardware: Rule[] = [
  ...ratios(perInstruction, trustedInstructions, [
    ...perInstruction.compared,
    ...TLBS.map(({ walkCycles }) => walkCycles),
  ]),
  {
    record: recorded.ipc,
    expr: `1000 / sum by (${MODEL}) (${perInstruction.events}{event="${IPC.denominator}"} > 0)`,
  },
  ...TLBS.map(({ tlb, share }) => ({
    record: recorded.walkShare,
    expr: lines(
      `${perInstruction.events}{event="${share.numerator}"}`,
      `/ on (${MODEL}) (${perInstruction.events}{event="${share.denominator}"} > 0)`,
    ),
    labels: { tlb },
  })),
  ...comparisons(perInstruction),
];

const busyCpu = withRevisionAndModel(
  byCgroup(`${perSecond("cpu_seconds", ...JUDGED)} > ${thresholds.idleCpus}`),
  "cpu_seconds",
);

const software: Rule[] = [
  ...ratios(perCpuSecond, busyCpu, perCpuSecond.compared),
  ...comparisons(perCpuSecond),
];

/** For the Fleet dashboard. */
const usage: Rule[] = [
  ...["cpu_seconds", "context_switches", "page_faults"].map((stem) => ({
    record: recorded.rate(stem),
    expr: sumByModel(perSecond(stem)),
  })),
  {
    record: recorded.coverage,
    expr: lines(
      sumByModel(
        `min without (${GROUP}) ${block(lines(perSecond("counted_seconds"), ONLY_ALERT_GROUPS))}`,
      ),
      `/ ${block(`${sumByModel(perSecond("cpu_seconds"))} > 0`)}`,
    ),
  },
];

/** Remembers for as long as a target exists that it is an exporter, whatever its job is called. */
const exporter: Rule = {
  record: recorded.exporter,
  expr: `group by (${TARGET}) ${block(
    lines(
      scraped("pmuscope_build_info"),
      `or last_over_time(${recorded.exporter}[${RECENT}]) and on (${TARGET}) ${scraped("up")}`,
    ),
  )}`,
};

/** No alert reads these groups, so users may turn them off. */
export const OPTIONAL_GROUPS = ["pmuscope.usage", "pmuscope.topdown"];

export const recordingGroups: RuleGroup[] = [
  { name: "pmuscope.software", interval: duration(windows.evaluation), rules: software },
  {
    name: "pmuscope.workloads",
    interval: duration(windows.evaluation),
    rules: [exporter, ...hardware],
  },
  { name: "pmuscope.contention", interval: duration(windows.evaluation), rules: contention },
  { name: "pmuscope.usage", interval: duration(windows.evaluation), rules: usage },
  { name: "pmuscope.topdown", interval: duration(windows.evaluation), rules: topdown },
  {
    name: "pmuscope.baselines",
    interval: duration(windows.baselineEvaluation),
    rules: [...pastBaselines, ...revisionAges],
  },
];
