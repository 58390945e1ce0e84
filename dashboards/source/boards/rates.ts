// Rates that include a series' first increase. rate() alone misses everything that a series counted
// before its first scrape, which can be the whole of a short job. If a series is new and its
// exporter is not, the series started from 0, so its value is its increase.
import { TARGET, series } from "../promql.js";
import { IN_CLUSTER } from "./board.js";

const onOlderExporter = (window: string) =>
  `and on (${TARGET}) ${series("pmuscope_node_cpu_seconds_total", IN_CLUSTER)} offset ${window}`;

/** A counter's rate at each moment. The window may be longer than a short job's series lives. */
export function rate(counter: string): string {
  const window = "$__rate_interval";
  const first = `(last_over_time(${counter}[${window}]) unless ${counter} offset ${window})`;
  return `(${first} * 1000 / $__rate_interval_ms ${onOlderExporter(window)} or rate(${counter}[${window}]))`;
}

export const STEP = "$__interval";

/**
 * A counter's rise in one step. Over a long range, a service that is started now and then has many
 * first increases under the same labels, and only a sum of steps finds them all. `named` runs
 * before the metric's name is lost.
 */
export function rise(counter: string, named = (expr: string) => expr): string {
  const now = named(`last_over_time(${counter}[${STEP}])`);
  const before = named(`${counter} offset ${STEP}`);
  return `(${now} - ${before} >= 0 or 1 * ${now} ${onOlderExporter(STEP)})`;
}

/** The sum of `rises` over the dashboard's time range. `when` is an offset or an @ modifier. */
export function total(rises: string, when = ""): string {
  return `sum_over_time((${rises})[$__range:${STEP}]${when && ` ${when}`})`;
}

/** The mean rate over the time range, whose length is that of the steps that were summed. */
export function mean(rises: string, when = ""): string {
  return `(${total(rises, when)} / scalar(${total("vector($__interval_ms / 1000)", when)}))`;
}
