// Reads answered panels as JSON, and prints for each what a reader sees: a table's rows, with
// each cell's text and links, a graph's legend, or else the panel's one text.
import "./browser.cjs";
import { readFileSync } from "node:fs";
import * as grafana from "@grafana/data";
import { type AnsweredPanel, shownFrames } from "./frames.cjs";

/** A row's cells go into its links as they are shown. The dashboard's variables stay as they are. */
const withCells: grafana.InterpolateFunction = (text, variables) =>
  text.replace(/\$\{__data\.fields\.(\w+):percentencode\}/g, (_, column: string) => {
    const { frame, rowIndex = 0 } = variables?.__dataContext?.value ?? {};
    const shown = frame && grafana.getFieldDisplayValuesProxy({ frame, rowIndex })[column];
    return encodeURIComponent(shown ? grafana.formattedValueToString(shown) : "");
  });

function rows(frame: grafana.DataFrame) {
  return Array.from({ length: frame.length }, (_, row) =>
    Object.fromEntries(
      frame.fields.map((field) => {
        const shown = field.display?.(field.values[row]);
        const links = field.getLinks?.({ valueRowIndex: row }).map(({ href }) => href);
        const text = shown && grafana.formattedValueToString(shown);
        return [grafana.getFieldDisplayName(field, frame), { text, links }];
      }),
    ),
  );
}

async function seen(panel: AnsweredPanel) {
  const frames = await shownFrames(panel, grafana.createTheme(), withCells);
  const [first] = frames;
  if (!first) return panel.fieldConfig.defaults.noValue ?? "No data";
  if (panel.type === "timeseries") {
    return frames.map(({ fields }) => fields[1]?.config.displayNameFromDS?.trim());
  }
  if (frames.length > 1) throw new Error(`${panel.title} is in ${frames.length} pieces`);
  return panel.type === "table" ? rows(first) : Object.values(rows(first)[0] ?? {})[1]?.text;
}

const panels = JSON.parse(readFileSync(0, "utf8")) as AnsweredPanel[];
void Promise.all(panels.map(seen)).then((all) => console.log(JSON.stringify(all)));
