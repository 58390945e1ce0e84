// From counters per cgroup to a recent value and a baseline per workload and CPU model.
import { formula } from "../catalogue.js";
import {
  CGROUP,
  TARGET,
  TLBS,
  WORKLOAD,
  block,
  duration,
  joinLabel,
  lines,
  recorded,
} from "../promql.js";
import { selectors, thresholds, windows } from "../settings.js";
import { ONLY_ALERT_GROUPS, type Rule, type RuleGroup, scraped } from "./rule.js";

const MODEL = `${WORKLOAD}, cpu_model`;
const REVISION = `${MODEL}, revision`;
/** A cgroup has two series for a while when its pod's name arrives late. */
const NAMED_CGROUP = `${CGROUP}, namespace, workload, container`;

/** Each figure is recorded as its events per 1,000 instructions, and IPC as the inverse. */
const IPC = formula("ipc");
const COMPARED_EVENTS = [IPC.denominator, ...TLBS.map(({ walks }) => walks)];
const COMPARED = `event=~"${COMPARED_EVENTS.join("|")}"`;
const RATE = duration(windows.rate);
const RECENT = duration(windows.recent);
const HISTORY = duration(windows.history);
const DAY = 24 * 60;

const counter = (stem: string) => scraped(`pmuscope_cgroup_${stem}_total`);

/**
 * rate() misses all that a series counted before its first scrape, which is the whole of a short
 * job. A series that is new on an exporter that is not new started from 0, so its value is its rise.
 */
function perSecond(stem: string): string {
  return block(
    lines(
      `(${counter(stem)} unless ${counter(stem)} offset ${RATE}) / ${windows.rate * 60}`,
      `  and on (${TARGET}) ${scraped("pmuscope_node_cpu_seconds_total")} offset ${RATE}`,
      `or rate(${counter(stem)}[${RATE}])`,
    ),
  );
}

const WITH_MODEL = joinLabel("cpu_model", TARGET, scraped("pmuscope_node_info"));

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

/** The instructions of the cgroups whose ratios mean something, with revision and CPU model. */
const judged: Rule = {
  record: recorded.judged,
  expr: lines(
    `sum by (${NAMED_CGROUP}) ${block(
      lines(
        `${perSecond("instructions")} > 0`,
        `and ${perSecond("cpu_seconds")} > ${thresholds.idleCpus}`,
        `and ${scraped(
          "pmuscope_cgroup_instructions_total",
          `cgroup!="(other)"`,
          `workload!~${JSON.stringify(selectors.ignoredWorkloads)}`,
        )}`,
        `unless ignoring (group) ${block(
          lines(`${cgroupCoverage} < ${thresholds.coverage}`, ONLY_ALERT_GROUPS),
        )}`,
        ...TLBS.map((tlb) => `unless ${tooFewSamples(tlb)}`),
      ),
    )}`,
    joinLabel(
      "revision",
      CGROUP,
      block(
        lines(
          scraped("pmuscope_cgroup_info"),
          `or on (${CGROUP}) group by (${CGROUP}) (${counter("instructions")})`,
        ),
      ),
    ),
    WITH_MODEL,
  ),
};

/** A node that lacks the event must not add its instructions to the divisor. */
function perKiloInstruction(event: string): Rule {
  const join = joinLabel("revision, cpu_model", NAMED_CGROUP, `0 * ${recorded.judged} + 1`);
  return {
    record: recorded.revisionEvents,
    expr: lines(
      `1000 * sum by (${REVISION}) ${block(lines(perSecond(event), join))}`,
      `/ sum by (${REVISION}) (${recorded.judged} and on (${CGROUP}) ${counter(event)})`,
    ),
    labels: { event },
  };
}

function sumByModel(expression: string, by = MODEL): string {
  return `sum by (${by}) ${block(lines(expression, WITH_MODEL))}`;
}

const weights = `on (${REVISION}) group_left () ${recorded.instructions}`;

const figures: Rule[] = [
  judged,
  { record: recorded.instructions, expr: `sum by (${REVISION}) (${recorded.judged})` },
  ...[...COMPARED_EVENTS, ...TLBS.map(({ walkCycles }) => walkCycles)].map(perKiloInstruction),
  {
    record: recorded.events,
    expr: lines(
      `sum by (${MODEL}, event) (${recorded.revisionEvents} * ${weights})`,
      `/ sum by (${MODEL}, event) ((0 * ${recorded.revisionEvents} + 1) * ${weights})`,
    ),
  },
  {
    record: recorded.ipc,
    expr: `1000 / sum by (${MODEL}) (${recorded.events}{event="${IPC.denominator}"} > 0)`,
  },
  ...TLBS.map(({ tlb, share }) => ({
    record: recorded.walkShare,
    expr: lines(
      `${recorded.events}{event="${share.numerator}"}`,
      `/ on (${MODEL}) (${recorded.events}{event="${share.denominator}"} > 0)`,
    ),
    labels: { tlb },
  })),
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

function low(ratio: string, window: string): string {
  return `quantile_over_time(${thresholds.quantile}, ${ratio}[${window}])`;
}

/** Compares the time for which a ratio existed with the share that makes a workload steady. */
function busy(ratio: string, comparison: ">=" | "<", minutes: number, offset = ""): string {
  const range = `[${duration(minutes)}:${duration(windows.evaluation)}]${offset}`;
  const steps = Math.round((thresholds.busyShare * minutes) / windows.evaluation);
  return `count_over_time(${ratio}${range}) ${comparison} ${steps}`;
}

const workloadRatio = `${recorded.events}{${COMPARED}}`;
const revisionRatio = `${recorded.revisionEvents}{${COMPARED}, revision!=""}`;
const earlierRun = windows.runPeriod + windows.recent;

const comparisons: Rule[] = [
  {
    // An intermittent workload never fills the recent window. It is judged on a longer one that
    // holds at least two runs, so that one odd run is no more than a spike.
    record: recorded.recent,
    expr: lines(
      low(workloadRatio, RECENT),
      `  and ${busy(workloadRatio, ">=", windows.recent)}`,
      `or ${low(workloadRatio, duration(earlierRun + windows.runPeriod))}`,
      `  and present_over_time(${workloadRatio}[${duration(windows.runPeriod)}])`,
      `  and ${busy(workloadRatio, "<", windows.runPeriod, ` offset ${duration(earlierRun)}`)}`,
    ),
    labels: { against: "past" },
  },
  {
    // Only newer revisions are judged, or a better canary would accuse the stable one.
    record: recorded.recent,
    expr: lines(
      low(revisionRatio, RECENT),
      `and ${busy(revisionRatio, ">=", windows.recent)}`,
      `unless on (${WORKLOAD}, revision) ${recorded.oldest}`,
    ),
    labels: { against: "revision" },
  },
  {
    record: recorded.baseline,
    expr: lines(
      `(0 * ${recorded.recent}{against="revision"})`,
      `+ on (${MODEL}, event) group_left () max by (${MODEL}, event) ${block(
        lines(low(revisionRatio, RECENT), `and on (${WORKLOAD}, revision) ${recorded.oldest}`),
      )}`,
    ),
  },
];

const revisionWork = `${recorded.instructions}{revision!=""}`;
const work = (by: string) => `sum by (${by}) (sum_over_time(${revisionWork}[${RECENT}]))`;

const baselines: Rule[] = [
  {
    // The low quantile ignores a regression in progress and the later part of a creep. Yesterday's
    // value at this hour lifts the baseline over a nightly batch or a quiet night's cold TLBs.
    record: recorded.baseline,
    expr: `max by (${MODEL}, event) ${block(
      lines(
        low(workloadRatio, HISTORY),
        `  and present_over_time(${workloadRatio}[${HISTORY}] offset ${duration(windows.minimumHistory)})`,
        `or max_over_time(${recorded.recent}{against="past"}[${duration(2 * windows.dailySlack)}] offset ${duration(DAY - windows.dailySlack)})`,
      ),
    )}`,
    labels: { against: "past" },
  },
  {
    // Age in steps, plus the share of the work, which decides between revisions of one age.
    record: recorded.oldest,
    expr: `group by (${WORKLOAD}, revision) ${block(
      `topk by (${WORKLOAD}) (1, ${block(
        lines(
          `(max by (${WORKLOAD}, revision) (count_over_time(${revisionWork}[${HISTORY}:${duration(windows.revisionAgeStep)}])) >= ${Math.ceil(windows.recent / windows.revisionAgeStep)})`,
          `+ ${work(`${WORKLOAD}, revision`)}`,
          `  / on (${WORKLOAD}) group_left () ${work(WORKLOAD)}`,
        ),
      )})`,
    )}`,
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
    rules: [exporter, ...figures, ...comparisons],
  },
  { name: "pmuscope.usage", interval: duration(windows.evaluation), rules: usage },
  { name: "pmuscope.baselines", interval: duration(windows.baselineEvaluation), rules: baselines },
];
