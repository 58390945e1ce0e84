// Pieces of the Go templates in the alerts' texts.
import { duration } from "../promql.js";
import { sumOf, windows } from "../settings.js";
import { RECENT, scraped } from "./rule.js";

/** A template expression for matchers on the given labels. %q keeps any name a string. */
export function matchers(labels: string, from: string): string {
  const names = labels.split(", ");
  const format = names.map((name) => `${name}=%q`).join(",");
  return `printf "${format}" ${names.map((name) => `${from}.${name}`).join(" ")}`;
}

/** A template's query, in which %[1]s and so on stand for the given variables. */
export function query(expression: string, ...variables: string[]): string {
  return `query (printf \`${expression.replace(/\n */g, " ")}\` ${variables.join(" ")})`;
}

/**
 * A rise takes most of the recent window to make its alert pending, and a few more evaluations
 * under vmalert. So two windows earlier is before the rise. Put this after a range, in a query of
 * `ask`.
 */
export const BEFORE = ` @ %[3]s offset ${duration(sumOf(windows.recent, windows.recent))}`;

/** Keeps the cgroups that stand for the time after the rise. */
export const regressedCgroups = `present_over_time(${scraped("pmuscope_cgroup_info", "%[2]s")}[${RECENT}])`;

/** A query within `aroundTheRise`. In it, %[1]s stands for the workload's matchers. */
export const ask = (expression: string) => query(expression, "$workload", "$cgroups", "$began");

/**
 * Text that compares the times before and after a rise. If `regressed` blames a revision, the time
 * after is that revision's. `alert` has the matchers that pick the alert, beside its workload's.
 */
export function aroundTheRise(alert: string, regressed: string, text: string): string {
  return [
    "{{ $cgroups := $workload }}",
    `{{ range ${query(regressed, "$workload")} }}{{ with .Labels.revision }}`,
    `{{ $cgroups = printf "%s,revision=%q" $workload . }}{{ end }}{{ end }}`,
    `{{ range ${query(`min(ALERTS_FOR_STATE{${alert},%[1]s})`, "$workload")} }}`,
    `{{ $began := printf "%.0f" .Value }}${text}{{ end }}`,
  ].join("");
}
