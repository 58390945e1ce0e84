// The sentence of a regression's text that names a function, where exporters run with --profile.
import { CGROUP } from "../promql.js";
import { RECENT, counter, scraped } from "./rule.js";
import { query } from "./templates.js";

export interface Measure {
  /** Matchers that pick the alert, beside its workload's. */
  alert: string;
  event: string;
  per: { work: string; scale: number };
  /** The words after the figures. */
  what: string;
  format: string;
}

/** Each function's events over the work of the profiled cgroups. */
function ratio({ event, per }: Measure, when: string, among: string): string {
  const rate = (name: string) => `rate(${name}[${RECENT}]${when})`;
  const events = rate(scraped(`pmuscope_function_${event}_total`, "%[1]s"));
  const work = `sum(${rate(counter(per.work, "%[1]s"))} and on (${CGROUP}) ${events}${among}) > 0`;
  return `(${per.scale} * sum by (function) (${events}${among}) / on () group_left () (${work}))`;
}

/**
 * A rise takes most of the recent window to make its alert pending, so the window before that one
 * is the time before the rise. If a revision is to blame, the time after it is that revision's.
 */
export function functionThatRose(regressed: string, measure: Measure): string {
  const info = scraped("pmuscope_cgroup_info", "%[2]s");
  const after = ratio(measure, "", ` and on (${CGROUP}) present_over_time(${info}[${RECENT}])`);
  const before = ratio(measure, ` @ %[3]s offset ${RECENT}`, "");
  const rise = `topk(1, (${after} - ${before} or ${after} unless ${before}) > 0) and on () ${before}`;
  const ask = (expression: string) => query(expression, "$workload", "$cgroups", "$began");
  const print = (value: string) => `{{ printf "${measure.format}" ${value} }}`;
  return [
    "{{ $cgroups := $workload }}",
    `{{ range ${query(regressed, "$workload")} }}{{ with .Labels.revision }}`,
    `{{ $cgroups = printf "%s,revision=%q" $workload . }}{{ end }}{{ end }}`,
    `{{ range ${query(`min(ALERTS_FOR_STATE{${measure.alert},%[1]s})`, "$workload")} }}`,
    `{{ $began := printf "%.0f" .Value }}`,
    `{{ range ${ask(rise)} }}{{ $function := .Labels.function }}`,
    `{{ if eq $function "(other)" }} The largest rise is outside its busiest own functions.{{ else }}`,
    `{{ $before := 0.0 }}`,
    `{{ range ${ask(before)} }}{{ if eq .Labels.function $function }}{{ $before = .Value }}{{ end }}{{ end }}`,
    `{{ range ${ask(after)} }}{{ if eq .Labels.function $function }}`,
    ` The function that rose most is {{ $function }}, from ${print("$before")} to ${print(".Value")} ${measure.what}.`,
    "{{ end }}{{ end }}{{ end }}{{ end }}{{ end }}",
  ].join("");
}
