// A panel's data as Grafana shows it: after its own transformations, units and overrides.
import * as grafana from "@grafana/data";
import { lastValueFrom } from "rxjs";

type Sample = [number, string];

/** A panel's query, with Prometheus's answer. */
interface Answered {
  refId: string;
  legendFormat?: string;
  stepMs?: number;
  result: { metric: Record<string, string>; value: Sample; values?: Sample[] }[];
}

export interface AnsweredPanel {
  type: string;
  title: string;
  targets?: Answered[];
  transformations?: grafana.DataTransformerConfig[];
  fieldConfig: grafana.FieldConfigSource<object>;
}

// Grafana's server registers these, and the options below.
const { mergeTransformer, organizeFieldsTransformer } = grafana.standardTransformers;
grafana.standardTransformersRegistry.setInit(() =>
  [mergeTransformer, organizeFieldsTransformer].map(
    (each) => ({ id: each.id, transformation: () => each }) as never,
  ),
);

function fieldOptions({ defaults }: AnsweredPanel["fieldConfig"]) {
  const custom = new Set([...Object.keys(defaults.custom ?? {}), "cellOptions", "width"]);
  const option = (id: string, path: string, isCustom = false) =>
    ({
      id,
      path,
      isCustom,
      process: (value: unknown) => value,
      shouldApply: (field: grafana.Field) => field.type !== grafana.FieldType.time,
    }) as unknown as grafana.FieldConfigPropertyItem;
  return new grafana.FieldConfigOptionsRegistry(() => [
    ...["unit", "min", "max", "decimals", "noValue", "color", "thresholds", "links"].map((id) =>
      option(id, id),
    ),
    ...[...custom].map((path) => option(`custom.${path}`, path, true)),
  ]);
}

const times = (samples: Sample[], interval?: number) => ({
  name: "Time",
  type: grafana.FieldType.time,
  config: { interval },
  values: samples.map(([time]) => time * 1000),
});

const numbers = (name: string, samples: Sample[]) => ({
  name,
  type: grafana.FieldType.number,
  values: samples.map(([, text]) => Number(text.replace("Inf", "Infinity"))),
});

function lines({ refId, legendFormat, result, stepMs }: Answered) {
  return result.map(({ metric: labels, value, values = [value] }) => {
    const displayNameFromDS = legendFormat?.replace(/{{(\w+)}}/g, (_, name) => labels[name] ?? "");
    const line = { ...numbers("Value", values), labels, config: { displayNameFromDS } };
    return grafana.createDataFrame({ refId, fields: [times(values, stepMs), line] });
  });
}

/** What the Prometheus data source makes of an answer in its table format. */
function table({ refId, result }: Answered, _: number, all: Answered[]) {
  const samples = result.map(({ value }) => value);
  const labels = [...new Set(result.flatMap(({ metric }) => Object.keys(metric)))].map((name) => ({
    name,
    type: grafana.FieldType.string,
    values: result.map(({ metric }) => metric[name] ?? ""),
  }));
  const figures = numbers(all.length > 1 ? `Value #${refId}` : "Value", samples);
  return grafana.createDataFrame({ refId, fields: [times(samples), ...labels, figures] });
}

export async function shownFrames(
  { type, targets = [], transformations = [], fieldConfig }: AnsweredPanel,
  theme: grafana.GrafanaTheme2,
  replaceVariables: grafana.InterpolateFunction = (text) => text,
): Promise<grafana.DataFrame[]> {
  if (!targets.some(({ result }) => result.length > 0)) return [];
  const frames = type === "table" ? targets.map(table) : targets.flatMap(lines);
  const data = await lastValueFrom(grafana.transformDataFrame(transformations, frames));
  return grafana.applyFieldOverrides({
    data: data.filter((frame) => frame.length > 0),
    fieldConfig,
    fieldConfigRegistry: fieldOptions(fieldConfig),
    replaceVariables,
    theme,
  });
}
