// From a figure per workload and revision to its recent value and its two baselines.
import { type Basis, WORKLOAD, block, duration, lines, perCpuSecond, recorded } from "../promql.js";
import { thresholds, windows } from "../settings.js";
import { HISTORY, MODEL, RECENT, type Rule } from "./rule.js";

const DAY = 24 * 60;

export function low(ratio: string, window: string): string {
  return `quantile_over_time(${thresholds.quantile}, ${ratio}[${window}])`;
}

/** Compares the time for which a ratio existed with the share that makes a workload steady. */
function busy(ratio: string, comparison: ">=" | "<", minutes: number, offset = ""): string {
  const range = `[${duration(minutes)}:${duration(windows.evaluation)}]${offset}`;
  const steps = Math.round((thresholds.busyShare * minutes) / windows.evaluation);
  return `count_over_time(${ratio}${range}) ${comparison} ${steps}`;
}

const compared = (basis: Basis) => `event=~"${basis.compared.join("|")}"`;
const earlierRun = windows.runPeriod + windows.recent;

/** The recent values, and the baselines of the newer revisions. */
export function comparisons(basis: Basis): Rule[] {
  const workloadRatio = `${basis.events}{${compared(basis)}}`;
  const revisionRatio = `${basis.revisionEvents}{${compared(basis)}, revision!=""}`;
  return [
    {
      // An intermittent workload never fills the recent window. It is judged on a longer one that
      // holds at least two runs, so that one odd run is no more than a spike.
      record: basis.recent,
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
      record: basis.recent,
      expr: lines(
        low(revisionRatio, RECENT),
        `and ${busy(revisionRatio, ">=", windows.recent)}`,
        `unless on (${WORKLOAD}, revision) ${recorded.oldest}`,
      ),
      labels: { against: "revision" },
    },
    {
      record: basis.baseline,
      expr: lines(
        `(0 * ${basis.recent}{against="revision"})`,
        `+ on (${MODEL}, event) group_left () max by (${MODEL}, event) ${block(
          lines(low(revisionRatio, RECENT), `and on (${WORKLOAD}, revision) ${recorded.oldest}`),
        )}`,
      ),
    },
  ];
}

export function pastBaseline(basis: Basis): Rule {
  const workloadRatio = `${basis.events}{${compared(basis)}}`;
  return {
    // The low quantile ignores a regression in progress and the later part of a creep. Yesterday's
    // value at this hour lifts the baseline over a nightly batch or a quiet night's cold TLBs.
    record: basis.baseline,
    expr: `max by (${MODEL}, event) ${block(
      lines(
        low(workloadRatio, HISTORY),
        `  and present_over_time(${workloadRatio}[${HISTORY}] offset ${duration(windows.minimumHistory)})`,
        `or max_over_time(${basis.recent}{against="past"}[${duration(2 * windows.dailySlack)}] offset ${duration(DAY - windows.dailySlack)})`,
      ),
    )}`,
    labels: { against: "past" },
  };
}

/** CPU time, which every node counts. */
const revisionWork = `${perCpuSecond.revisionWork}{revision!=""}`;
const work = (by: string) => `sum by (${by}) (sum_over_time(${revisionWork}[${RECENT}]))`;

export const oldestRevision: Rule = {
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
};
