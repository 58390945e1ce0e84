// From a figure per workload and revision to its recent value and its two baselines.
import {
  type Basis,
  WORKLOAD,
  block,
  duration,
  lines,
  perCpuSecond,
  perInstruction,
  recorded,
  seconds,
} from "../promql.js";
import { sumOf, thresholds, windows } from "../settings.js";
import { REGRESSIONS, whileFiring } from "./regressions.js";
import { HISTORY, MODEL, RECENT, type Rule } from "./rule.js";

export function low(ratio: string, window: string): string {
  return `quantile_over_time(${thresholds.quantile}, ${ratio}[${window}])`;
}

/** Compares the time for which a ratio existed with the share that makes a workload steady. */
function busy(ratio: string, comparison: ">=" | "<", minutes: string, offset = ""): string {
  const range = `[${duration(minutes)}:${duration(windows.evaluation)}]${offset}`;
  const steps = `${thresholds.busyShare} * ${minutes} / ${windows.evaluation} - 0.5`;
  return `count_over_time(${ratio}${range}) ${comparison} ${steps}`;
}

const compared = (basis: Basis) => `event=~"${basis.compared.join("|")}"`;
const earlierRun = sumOf(windows.runPeriod, windows.recent);

/** The recent values, and the baselines of the newer revisions. */
export function comparisons(basis: Basis): Rule[] {
  const workloadRatio = `${basis.events}{${compared(basis)}}`;
  const revisionRatio = `${basis.revisionEvents}{${compared(basis)}, revision!=""}`;
  return [
    {
      // An intermittent workload never fills the recent window. It is judged over a longer window
      // that holds at least two runs, so that one unusual run does not fire an alert.
      record: basis.recent,
      expr: lines(
        low(workloadRatio, RECENT),
        `  and ${busy(workloadRatio, ">=", windows.recent)}`,
        `or ${low(workloadRatio, duration(sumOf(earlierRun, windows.runPeriod)))}`,
        `  and present_over_time(${workloadRatio}[${duration(windows.runPeriod)}])`,
        `  and ${busy(workloadRatio, "<", windows.runPeriod, ` offset ${duration(earlierRun)}`)}`,
      ),
      labels: { against: "past" },
    },
    {
      // Only newer revisions are judged. Otherwise a faster canary would fire an alert on the
      // stable revision.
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

const BASES = [perInstruction, perCpuSecond];
const COMPARISON = `${MODEL}, event`;
const PAST = `against="past"`;
const anyOf = (parts: string[]) => block(parts.join("\nor "));

/** A dip or a short rollback must not make the regression its own baseline. */
const RECOVERED_FOR = "2h";

/** The series carries itself forward until the regression ends or is too old, even while idle. */
const regressedSince: Rule = {
  record: recorded.regressedSince,
  expr: `min by (${COMPARISON}) ${block(
    lines(
      block(
        lines(
          `last_over_time(${recorded.regressedSince}[${RECENT}])`,
          `or on (${COMPARISON}) time() * group by (${COMPARISON}) ${anyOf(
            REGRESSIONS.map(({ lasts, alert }) => whileFiring(lasts(PAST), alert)),
          )}`,
        ),
      ) + ` > time() - ${seconds(windows.hold)}`,
      `unless on (${COMPARISON}) ${block(
        lines(
          anyOf(BASES.map(({ recent, baseline }) => `${recent}{${PAST}} and ${baseline}{${PAST}}`)),
          `unless ${anyOf(REGRESSIONS.map(({ lasts }) => lasts(PAST, RECOVERED_FOR)))}`,
        ),
      )}`,
    ),
  )}`,
};

function pastBaseline(basis: Basis): Rule[] {
  const workloadRatio = `${basis.events}{${compared(basis)}}`;
  const latest = `last_over_time(${basis.baseline}{${PAST}}[${RECENT}])`;
  const beforeThePause = `last_over_time(${basis.lastBaseline}[${duration(windows.hold)}])`;
  const or = `or on (${COMPARISON})`;
  // The low quantile ignores a regression in progress and the later part of a slow drift.
  // Yesterday's value at this hour raises the baseline during a nightly batch job, or on a quiet
  // night when the TLBs are cold.
  const usual = lines(
    low(workloadRatio, HISTORY),
    `  and present_over_time(${workloadRatio}[${HISTORY}] offset ${duration(windows.minimumHistory)})`,
    `or max_over_time(${basis.recent}{${PAST}}[2h] offset 23h)`,
  );
  // After a pause, keep the old baseline until there is enough new history.
  const enough = `10 * count_over_time(${workloadRatio}[${HISTORY}:10m]) >= ${windows.minimumHistory}`;
  const resumed = `${beforeThePause} unless on (${COMPARISON}) ${enough}`;
  const held = `(${latest} ${or} ${beforeThePause}) and on (${COMPARISON}) ${recorded.regressedSince}`;
  return [
    {
      record: basis.baseline,
      expr: lines(
        `max by (${COMPARISON}) ${block(
          lines(held, `${or} ${resumed}`, `${or} ${block(usual)}`, `${or} ${beforeThePause}`),
        )}`,
        `and on (${COMPARISON}) present_over_time(${basis.recent}{${PAST}}[${RECENT}])`,
      ),
      labels: { against: "past" },
    },
    {
      // This series has samples only just after a workload stops, so a week of it is quick to read.
      record: basis.lastBaseline,
      expr: `max by (${COMPARISON}) (${latest} unless ${basis.baseline}{${PAST}})`,
    },
  ];
}

export const pastBaselines = [regressedSince, ...BASES.flatMap(pastBaseline)];
