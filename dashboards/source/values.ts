// The settings in the forms that others read: their defaults, and the chart's schema.
import { alertGroups } from "./rules/alerts.js";
import { OPTIONAL_GROUPS } from "./rules/recording.js";
import { type Form, LABEL_NAME, RUNBOOK_URL, SECTIONS, minutesIn } from "./settings.js";

const mapValues = <From, To>(object: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

const sections: Record<string, Record<string, Form>> = SECTIONS;
const byPath: Record<string, Form> = {
  ...Object.fromEntries(
    Object.entries(sections).flatMap(([section, forms]) =>
      Object.entries(forms).map(([name, form]) => [`${section}.${name}`, form]),
    ),
  ),
  runbookUrl: RUNBOOK_URL,
};

const defaults = mapValues(byPath, ({ kind, usual }) =>
  kind === "window" ? String(minutesIn(usual)) : usual,
);

export const withDefaults = (template: string) =>
  template.replace(/<<(.+?)>>/g, (_, path: string) =>
    path.includes("+")
      ? String(path.split("+").reduce((sum, part) => sum + Number(defaults[part]), 0))
      : String(defaults[path]),
  );

const rules = alertGroups.flatMap((group) => group.rules);
const alerts = [...new Set(rules.flatMap((rule) => ("alert" in rule ? [rule.alert] : [])))];
const optional = [...alerts, ...OPTIONAL_GROUPS];
/** The rules find their own alerts by these, and by the cluster's label. */
const reservedLabels = ["alertname", "namespace", "workload", "container", "instance", "tlb"];

/** For the chart's templates, `pmuscope rules` and the manual's table. */
export const settingsFile = {
  defaults,
  forms: { ...sections, runbookUrl: RUNBOOK_URL },
  alerts,
  optional,
  reservedLabels,
};

function schemaOf({ kind, about, pattern, least, most }: Form) {
  const text = { type: "string", pattern };
  const shape = {
    // `helm --set` gives a fraction as a string.
    number: { type: ["number", "string"], pattern, minimum: least, maximum: most },
    window: text,
    text,
    matchers: { type: "array", items: text },
  }[kind];
  return { description: about, ...shape };
}

const closed = (properties: object) => ({
  type: "object",
  additionalProperties: false,
  properties,
});
const labels = {
  type: "object",
  propertyNames: { pattern: `^${LABEL_NAME}$`, not: { enum: reservedLabels } },
  additionalProperties: { type: "string" },
};

/** Of the chart's value `rules`. */
export const schema = closed({
  ...mapValues(sections, (forms) => closed(mapValues(forms, schemaOf))),
  runbookUrl: schemaOf(RUNBOOK_URL),
  disabled: { type: "array", items: { enum: optional } },
  labels,
  alertLabels: { type: "object", propertyNames: { enum: alerts }, additionalProperties: labels },
});
