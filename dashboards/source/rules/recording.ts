// From counters per cgroup to figures per workload and CPU model, and the groups of all records.
import { formula } from "../catalogue.js";
import {
  type Basis,
  CGROUP,
  KERNEL_EVENTS,
  TARGET,
  TLBS,
  block,
  duration,
  joinLabel,
  lines,
  perCpuSecond,
  perInstruction,
  recorded,
} from "../promql.js";
import { thresholds, windows } from "../settings.js";
import { comparisons, oldestRevision, pastBaseline } from "./baselines.js";
import { contention } from "./contention.js";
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

const cgroupCoverage = lines(
  perSecond("counted_seconds"),
  `/ ignoring (group) group_left () ${perSecond("cpu_seconds")}`,
);

/** Cgroups for which a sample more or less would look like a change. */
function tooFewSamples({ tlb, walks }: (typeof TLBS)[number]): string {
  const period = scraped("pmuscope_sampling_period", `event="${walks}"`);
  const least = `on (${TARGET}) group_left () (${thresholds.samples} * max_over_time(${period}[${RATE}]) / ${windows.rate * 60})`;
  return block(
    lines(
      `3 * ${thresholds.negligibleWalks[tlb]} / 1000 * ${perSecond("instructions")} < ${least}`,
      `and ${perSecond(walks)} < ${least}`,
    ),
  );
}

/** The work of the cgroups whose ratios mean something, with revision and CPU model. */
function judged(basis: Basis, work: string): Rule {
  return {
    record: basis.judged,
    expr: withRevisionAndModel(`sum by (${NAMED_CGROUP}) ${block(work)}`, basis.work),
  };
}

/** A node that lacks the event must not add its work to the divisor. */
function perWork(basis: Basis, event: string): Rule {
  const join = joinLabel("revision, cpu_model", NAMED_CGROUP, `0 * ${basis.judged} + 1`);
  const factor = basis.scale === 1 ? "" : `${basis.scale} * `;
  return {
    record: basis.revisionEvents,
    expr: lines(
      `${factor}sum by (${REVISION}) ${block(lines(perSecond(event), join))}`,
      `/ sum by (${REVISION}) (${basis.judged} and on (${CGROUP}) ${counter(event)})`,
    ),
    labels: { event },
  };
}

/** Each event over the judged work, by revision and then by workload. */
function ratios(basis: Basis, work: string, events: readonly string[]): Rule[] {
  const weights = `on (${REVISION}) group_left () ${basis.revisionWork}`;
  return [
    judged(basis, work),
    { record: basis.revisionWork, expr: `sum by (${REVISION}) (${basis.judged})` },
    ...events.map((event) => perWork(basis, event)),
    {
      record: basis.events,
      expr: lines(
        `sum by (${MODEL}, event) (${basis.revisionEvents} * ${weights})`,
        `/ sum by (${MODEL}, event) ((0 * ${basis.revisionEvents} + 1) * ${weights})`,
      ),
    },
  ];
}

function sumByModel(expression: string, by = MODEL): string {
  return `sum by (${by}) ${block(lines(expression, WITH_MODEL))}`;
}

const trustedInstructions = lines(
  `${perSecond("instructions")} > 0`,
  `and ${perSecond("cpu_seconds")} > ${thresholds.idleCpus}`,
  `and ${counter("instructions", ...JUDGED)}`,
  `unless ignoring (group) ${block(
    lines(`${cgroupCoverage} < ${thresholds.coverage}`, ONLY_ALERT_GROUPS),
  )}`,
  ...TLBS.map((tlb) => `unless ${tooFewSamples(tlb)}`),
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

const busyCpu = `${perSecond("cpu_seconds", ...JUDGED)} > ${thresholds.idleCpus}`;

const software: Rule[] = [
  ...ratios(perCpuSecond, busyCpu, KERNEL_EVENTS),
  ...comparisons(perCpuSecond),
  ...contention,
];

/** No alert reads these, so they have a group of their own, which does not delay the others. */
const usage: Rule[] = [
  ...["cpu_seconds", "context_switches", "page_faults"].map((stem) => ({
    record: recorded.rate(stem),
    expr: sumByModel(perSecond(stem)),
  })),
  {
    record: recorded.coverage,
    expr: lines(
      `min by (${MODEL}) ${block(
        sumByModel(
          block(lines(perSecond("counted_seconds"), ONLY_ALERT_GROUPS)),
          `${MODEL}, group`,
        ),
      )}`,
      `/ on (${MODEL}) (${recorded.rate("cpu_seconds")} > 0)`,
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

export const recordingGroups: RuleGroup[] = [
  {
    name: "pmuscope.workloads",
    interval: duration(windows.evaluation),
    rules: [exporter, ...hardware],
  },
  { name: "pmuscope.software", interval: duration(windows.evaluation), rules: software },
  { name: "pmuscope.usage", interval: duration(windows.evaluation), rules: usage },
  { name: "pmuscope.topdown", interval: duration(windows.evaluation), rules: topdown },
  {
    name: "pmuscope.baselines",
    interval: duration(windows.baselineEvaluation),
    rules: [pastBaseline(perInstruction), pastBaseline(perCpuSecond), oldestRevision],
  },
];
