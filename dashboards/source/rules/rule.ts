// The shape of a Prometheus rule file, and the selectors that both files use.
import { TARGET, TLBS, block, lines, series } from "../promql.js";
import { selectors } from "../settings.js";

type Labels = Record<string, string>;

export type Rule =
  | { record: string; expr: string; labels?: Labels }
  | { alert: string; expr: string; for: string; labels: Labels; annotations: Labels };

export interface RuleGroup {
  name: string;
  interval: string;
  rules: Rule[];
}

/** A series that Prometheus scraped. */
export function scraped(name: string, ...matchers: string[]): string {
  return series(name, ...selectors.targets, ...matchers);
}

/** The events without which the regression alerts are blind, as a regular expression. */
export const ALERT_EVENTS = ["instructions", "cycles", ...TLBS.map(({ walks }) => walks)].join("|");

/**
 * Drops the hardware groups that hold none of those events. Such a group may rightly never run,
 * as on a core type that lacks its events.
 */
export const ONLY_ALERT_GROUPS = `unless on (${TARGET}, group) ${block(
  lines(
    scraped("pmuscope_event_info"),
    `unless on (${TARGET}, group) ${scraped("pmuscope_event_info", `event=~"${ALERT_EVENTS}"`)}`,
  ),
)}`;
