// The sentences of the TLB alert that report a loss of huge pages at the same time.
import { CGROUP, TARGET } from "../promql.js";
import { RATE, RECENT, scraped } from "./rule.js";
import { BEFORE, ask, regressedCgroups } from "./templates.js";

/** In points of the percentage of anonymous memory that is in huge pages. */
const NOTABLE_FALL = 15;

function share(range: string, among: string): string {
  const sum = (kind: string) =>
    `sum(sum_over_time(${scraped(`pmuscope_cgroup_memory_${kind}_bytes`, "%[1]s")}${range})${among})`;
  return `(100 * ${sum("anon_huge")} / (${sum("anon")} > 0))`;
}

/** The modes of the nodes that ran the workload. */
const modes = (range: string, cgroups: string) =>
  `(last_over_time(${scraped("pmuscope_node_huge_page_info")}${range}) and on (${TARGET}) ${cgroups})`;

/** For `aroundTheRise`. */
export function hugePagesChanged(): string {
  const earlier = `[${RECENT}]${BEFORE}`;
  const before = share(earlier, "");
  const after = share(`[${RATE}]`, ` and on (${CGROUP}) ${regressedCgroups}`);
  const percent = (expression: string) =>
    `{{ range ${ask(expression)} }}{{ printf "%.0f" .Value }}%{{ end }}`;
  const oldModes = modes(
    earlier,
    `present_over_time(${scraped("pmuscope_cgroup_info", "%[1]s")}${earlier})`,
  );
  const newModes = `topk(1, ${modes(`[${RATE}]`, regressedCgroups)} unless on (enabled) ${oldModes}) and on () ${oldModes}`;
  return [
    `{{ if ${ask(`${before} - ${after} > ${NOTABLE_FALL}`)} }}`,
    ` Its anonymous memory in huge pages fell from ${percent(before)} to ${percent(after)}; pmuscope pages tells why.{{ end }}`,
    `{{ range ${ask(newModes)} }} The huge-page mode is {{ .Labels.enabled }} on {{ .Labels.instance }}, and was`,
    `{{ range $i, $_ := ${ask(`group by (enabled) ${oldModes}`)} | sortByLabel "enabled" }}{{ if $i }} or{{ end }} {{ .Labels.enabled }}{{ end }}`,
    " where it ran before.{{ end }}",
  ].join("");
}
