// What every dashboard has: the data source, the cluster, and links to the others.
import type { Builder } from "@grafana/grafana-foundation-sdk/cog";
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import { CLUSTER, series } from "../promql.js";

export const DATASOURCE = { type: "prometheus", uid: "${datasource}" };
export const IN_CLUSTER = `${CLUSTER}=~"$cluster"`;

/** A choice of one value of a label. */
export function one(name: string, title: string, label: string, source: string) {
  return new dashboard.QueryVariableBuilder(name)
    .label(title)
    .datasource(DATASOURCE)
    .query(`label_values(${source}, ${label})`)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc);
}

/** A choice of several. "All" also matches series without the label, as on a plain host. */
export function any(name: string, title: string, label: string, source: string) {
  return one(name, title, label, source)
    .multi(true)
    .includeAll(true)
    .allValue(".*")
    .current({ text: "All", value: "$__all" });
}

export function cgroups(...matchers: string[]): string {
  return series("pmuscope_cgroup_info", IN_CLUSTER, ...matchers);
}

interface Board {
  name: string;
  description: string;
  variables: Builder<dashboard.VariableModel>[];
  annotations?: Builder<dashboard.AnnotationQuery>[];
  /** Panels by the title of their row. */
  rows: Record<string, Builder<dashboard.Panel>[]>;
}

export function board({
  name,
  description,
  variables,
  annotations = [],
  rows,
}: Board): dashboard.Dashboard {
  const builder = new dashboard.DashboardBuilder(`pmuscope / ${name}`)
    .uid(`pmuscope-${name.toLowerCase()}`)
    .description(description)
    .tags(["pmuscope"])
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .time({ from: "now-3h", to: "now" })
    .link(
      new dashboard.DashboardLinkBuilder("pmuscope")
        .type(dashboard.DashboardLinkType.Dashboards)
        .tags(["pmuscope"])
        .includeVars(true)
        .keepTime(true),
    )
    .variables([
      new dashboard.DatasourceVariableBuilder("datasource").label("Data source").type("prometheus"),
      any("cluster", "Cluster", CLUSTER, "pmuscope_node_info"),
      ...variables,
    ])
    .annotations(annotations);
  for (const [title, panels] of Object.entries(rows)) {
    builder.withRow(new dashboard.RowBuilder(title));
    panels.forEach((panel) => builder.withPanel(panel));
  }
  const built = builder.build();
  built.panels?.forEach((panel, index) => (panel.id = index + 1));
  // The SDK's default tucks these away in a menu of newer Grafana.
  for (const each of [...(built.links ?? []), ...(built.annotations?.list ?? [])])
    delete each.placement;
  return built;
}
