// The three kinds of panel. Their types require a unit and a description.
import * as common from "@grafana/grafana-foundation-sdk/common";
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import * as prometheus from "@grafana/grafana-foundation-sdk/prometheus";
import * as statPanel from "@grafana/grafana-foundation-sdk/stat";
import * as tablePanel from "@grafana/grafana-foundation-sdk/table";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";
import { CLUSTER } from "../promql.js";
import { DATASOURCE } from "./board.js";

/** Grafana's ids. Its SI units are avoided: they print 0.2 a second as "200 m/s". */
export type Unit = "short" | "cps" | "percentunit" | "bytes" | "s" | "suffix:×";

interface Panel {
  title: string;
  description: string;
  /** Of 24 columns. */
  width: number;
  /** What the panel says when it has no data. */
  empty?: string;
}

const refId = (index: number) => String.fromCharCode("A".charCodeAt(0) + index);

function target(expr: string, index: number) {
  return new prometheus.DataqueryBuilder().datasource(DATASOURCE).refId(refId(index)).expr(expr);
}

type AnyBuilder = timeseries.PanelBuilder | statPanel.PanelBuilder | tablePanel.PanelBuilder;

function describe<Builder extends AnyBuilder>(builder: Builder, panel: Panel): Builder {
  builder
    .title(panel.title)
    .description(panel.description)
    .span(panel.width)
    .datasource(DATASOURCE);
  if (panel.empty) builder.noValue(panel.empty);
  return builder;
}

interface Graph extends Panel {
  unit: Unit;
  /** Queries by their legend. */
  lines: Record<string, string>;
  stacked?: boolean;
}

export function graph(panel: Graph) {
  const stacking = panel.stacked ? common.StackingMode.Normal : common.StackingMode.None;
  return describe(new timeseries.PanelBuilder(), panel)
    .height(8)
    .unit(panel.unit)
    .min(0)
    .lineWidth(panel.stacked ? 1 : 2)
    .fillOpacity(panel.stacked ? 40 : 0)
    .showPoints(common.VisibilityMode.Never)
    .stacking(new common.StackingConfigBuilder().mode(stacking))
    .colorScheme(new dashboard.FieldColorBuilder().mode(dashboard.FieldColorModeId.PaletteClassic))
    .legend(new common.VizLegendOptionsBuilder().showLegend(true))
    .tooltip(
      new common.VizTooltipOptionsBuilder()
        .mode(common.TooltipDisplayMode.Multi)
        .sort(common.SortOrder.Descending),
    )
    .targets(
      Object.entries(panel.lines).map(([legend, expr], index) =>
        target(expr, index).range().legendFormat(legend),
      ),
    );
}

/** A number, or a threshold's placeholder. */
type Level = number | string;

/** Plain text, and orange from `warnFrom` up. */
function warning(warnFrom?: Level) {
  const steps: dashboard.Threshold[] = [{ value: null, color: "text" }];
  if (warnFrom !== undefined) steps.push({ value: warnFrom as number, color: "orange" });
  return new dashboard.ThresholdsConfigBuilder()
    .mode(dashboard.ThresholdsMode.Absolute)
    .steps(steps);
}

interface Figure {
  title: string;
  unit: Unit;
  expr: string;
  warnFrom?: Level;
}

export function stat(panel: Panel & Figure) {
  return describe(new statPanel.PanelBuilder(), panel)
    .height(4)
    .unit(panel.unit)
    .graphMode(common.BigValueGraphMode.None)
    .thresholds(warning(panel.warnFrom))
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .withTarget(target(panel.expr, 0).instant());
}

/** A click on a name opens its dashboard, with these variables set from these columns. */
const LINKS: Record<string, { uid: string; variables: string[] }> = {
  workload: { uid: "pmuscope-workload", variables: ["namespace", "workload"] },
  instance: { uid: "pmuscope-node", variables: ["instance"] },
};

export const cell = (column: string) => `\${__data.fields.${column}:percentencode}`;

function link(label: string, columns: string[]): dashboard.DynamicConfigValue[] {
  const to = LINKS[label];
  if (!to) return [];
  const query = [
    "${__url_time_range}",
    "${datasource:queryparam}",
    columns.includes(CLUSTER) ? `var-cluster=${cell(CLUSTER)}` : "${cluster:queryparam}",
    ...to.variables.map((name) => `var-${name}=${cell(name)}`),
  ];
  return [
    {
      id: "links",
      value: [{ title: `Open this ${label}`, url: `/d/${to.uid}?${query.join("&")}` }],
    },
  ];
}

const LONG_LABELS = [
  "workload",
  "by_workload",
  "program",
  "pod",
  "instance",
  "cpu_model",
  "figure",
  "function",
];

interface Table extends Panel {
  height?: number;
  /** The labels that name a row. */
  labels: string[];
  columns: [Figure, ...Figure[]];
  /** The title of the column to sort by, largest first. By default the first figure. */
  sortBy?: string;
  /** By label, in place of the link to its dashboard. */
  links?: Record<string, { title: string; url: string }[]>;
}

export function table(panel: Table) {
  const { labels, columns } = panel;
  // Grafana puts the query's letter into a column's name only when there are several queries.
  const field = (index: number) => (columns.length > 1 ? `Value #${refId(index)}` : "Value");
  const fields = [...labels, ...columns.map((_, index) => field(index))];
  const builder = describe(new tablePanel.PanelBuilder(), panel)
    .height(panel.height ?? 8)
    // Any other unit would print a pid or a revision as a number. Each figure has its own.
    .unit("string")
    .minWidth(90)
    .showHeader(true)
    .cellHeight(common.TableCellHeight.Sm)
    .targets(
      columns.map(({ expr }, index) =>
        target(expr, index).instant().format(prometheus.PromQueryFormat.Table),
      ),
    )
    .withTransformation({ id: "merge", options: {} })
    .withTransformation({
      id: "organize",
      options: {
        excludeByName: { Time: true },
        indexByName: Object.fromEntries(fields.map((name, index) => [name, index])),
        renameByName: Object.fromEntries(columns.map(({ title }, index) => [field(index), title])),
      },
    })
    .sortBy([
      new common.TableSortByFieldStateBuilder()
        .displayName(panel.sortBy ?? columns[0].title)
        .desc(true),
    ]);
  // Without these overrides, a cell with no value would show the empty panel's text. A label's cell
  // stays blank, because its text goes into links.
  const dash = { id: "noValue", value: "–" };
  const blank = { id: "noValue", value: "" };
  for (const label of labels) {
    const width = { id: "custom.minWidth", value: LONG_LABELS.includes(label) ? 180 : 110 };
    const links = panel.links
      ? [{ id: "links", value: panel.links[label] ?? [] }]
      : link(label, labels);
    builder.overrideByName(label, [blank, width, ...links]);
  }
  for (const { title, unit, warnFrom } of columns) {
    builder.overrideByName(title, [
      dash,
      { id: "unit", value: unit },
      // With many figures, the names get the room that is left.
      ...(columns.length > 4
        ? [{ id: "custom.width", value: Math.max(95, 9 * title.length) }]
        : []),
      ...(unit === "suffix:×" ? [{ id: "decimals", value: 2 }] : []),
      { id: "thresholds", value: warning(warnFrom).build() },
      { id: "custom.cellOptions", value: { type: common.TableCellDisplayMode.ColorText } },
    ]);
  }
  return builder;
}
