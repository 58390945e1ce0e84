// The sentence of a regression's text that names a function, where exporters run with --profile.
import { CGROUP } from "../promql.js";
import { RECENT, counter, scraped } from "./rule.js";
import { BEFORE, ask, regressedCgroups } from "./templates.js";

export interface Measure {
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

/** For `aroundTheRise`. */
export function functionThatRose(measure: Measure): string {
  const after = ratio(measure, "", ` and on (${CGROUP}) ${regressedCgroups}`);
  const before = ratio(measure, BEFORE, "");
  const rise = `topk(1, (${after} - ${before} or ${after} unless ${before}) > 0) and on () ${before}`;
  const print = (value: string) => `{{ printf "${measure.format}" ${value} }}`;
  return [
    `{{ range ${ask(rise)} }}{{ $function := .Labels.function }}`,
    `{{ if eq $function "(other)" }} The largest rise is in (other), outside the workload's busiest functions.{{ else }}`,
    `{{ $before := 0.0 }}`,
    `{{ range ${ask(
      before,
    )} }}{{ if eq .Labels.function $function }}{{ $before = .Value }}{{ end }}{{ end }}`,
    `{{ range ${ask(after)} }}{{ if eq .Labels.function $function }}`,
    ` The function that rose most is {{ $function }}, from ${print("$before")} to ${print(
      ".Value",
    )} ${measure.what}.`,
    "{{ end }}{{ end }}{{ end }}{{ end }}",
  ].join("");
}
