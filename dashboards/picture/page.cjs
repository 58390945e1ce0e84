// Lays out a dashboard's panels with Grafana's own components, which draw.js gives their data.
const React = require("react");
const { createRoot } = require("react-dom/client");
const { lastValueFrom } = require("rxjs");
const data = require("@grafana/data");
const ui = require("@grafana/ui");
const { TableNG } = require("@grafana/ui/unstable");
const { transformDFToTable } = require("@grafana/prometheus");

const theme = data.createTheme({ colors: { mode: "dark" } });
const replaceVariables = (text) => text;
const ROW_PIXELS = 38;
const GAP = 8;

data.standardTransformersRegistry.setInit(() =>
  Object.values(data.standardTransformers)
    .filter(({ id }) => ["merge", "organize"].includes(id))
    .map((transformer) => ({
      id: transformer.id,
      transformation: () => transformer,
    })),
);

// The server's panel plugins register these options. Here each is passed on as it is.
function fieldOptions({ defaults }) {
  const custom = new Set([...Object.keys(defaults.custom ?? {}), "cellOptions", "width"]);
  const option = (id, path, isCustom) => ({
    id,
    path,
    isCustom,
    process: (value) => value,
    shouldApply: (field) => field.type !== "time",
  });
  return new data.FieldConfigOptionsRegistry(() => [
    ...["unit", "min", "max", "decimals", "noValue", "color", "thresholds", "links"].map((id) =>
      option(id, id),
    ),
    ...[...custom].map((path) => option(`custom.${path}`, path, true)),
  ]);
}

function toFrames({ refId, legendFormat, result, stepMs }) {
  if (result.length === 0) return [data.createDataFrame({ refId, fields: [] })];
  return result.map(({ metric: labels, value, values = [value] }) => {
    const displayNameFromDS = legendFormat?.replace(/{{(\w+)}}/g, (_, name) => labels[name] ?? "");
    const fields = [
      {
        name: "Time",
        type: "time",
        config: { interval: stepMs },
        values: values.map(([time]) => time * 1000),
      },
      {
        name: "Value",
        type: "number",
        labels,
        config: { displayNameFromDS },
        values: values.map(([, text]) => +text.replace("Inf", "Infinity")),
      },
    ];
    return data.createDataFrame({ refId, fields });
  });
}

async function prepare({ type, targets = [], transformations, fieldConfig }) {
  if (!targets.some(({ result }) => result.length > 0)) return [];
  let frames = targets.flatMap(toFrames);
  if (type === "table") {
    frames = await lastValueFrom(
      data.transformDataFrame(transformations, transformDFToTable(frames)),
    );
  }
  return data.applyFieldOverrides({
    data: frames.filter((frame) => frame.length > 0),
    fieldConfig,
    fieldConfigRegistry: fieldOptions(fieldConfig),
    replaceVariables,
    theme,
  });
}

function Content({ panel, frames, timeRange, ...size }) {
  if (frames.length === 0) {
    const style = {
      ...size,
      display: "grid",
      placeItems: "center",
      textAlign: "center",
      color: theme.colors.text.secondary,
    };
    return <div style={style}>{panel.fieldConfig.defaults.noValue ?? "No data"}</div>;
  }
  if (panel.type === "table") {
    data.cacheFieldDisplayNames(frames);
    return (
      <div style={size}>
        <TableNG {...size} {...panel.options} data={frames[0]} />
      </div>
    );
  }
  if (panel.type === "stat") {
    const field = frames[0].fields[1];
    return (
      <ui.BigValue
        {...size}
        theme={theme}
        colorMode="value"
        value={field.display(field.values[0])}
      />
    );
  }
  return (
    <ui.TimeSeries
      {...size}
      frames={frames}
      timeRange={timeRange}
      timeZone="utc"
      legend={panel.options.legend}
    />
  );
}

function Panel({ panel, ...content }) {
  const column = (window.innerWidth - GAP) / 24;
  const { x, y, w, h } = panel.gridPos;
  const style = {
    position: "absolute",
    left: GAP + x * column,
    top: GAP + y * ROW_PIXELS,
  };
  if (panel.type === "row") return <h5 style={{ ...style, padding: 4 }}>{panel.title}</h5>;
  return (
    <div style={style}>
      <ui.PanelChrome title={panel.title} width={w * column - GAP} height={h * ROW_PIXELS - GAP}>
        {(width, height) => <Content panel={panel} width={width} height={height} {...content} />}
      </ui.PanelChrome>
    </div>
  );
}

window.draw = async (panels, start, end) => {
  const [from, to] = [start, end].map((seconds) => data.dateTime(seconds * 1000));
  const timeRange = { from, to, raw: { from, to } };
  const frames = await Promise.all(panels.map(prepare));
  const bottom = Math.max(...panels.map(({ gridPos }) => gridPos.y + gridPos.h));
  createRoot(document.getElementById("root")).render(
    <data.ThemeContext.Provider value={theme}>
      <ui.GlobalStyles />
      <div id="board" style={{ position: "relative", height: bottom * ROW_PIXELS + GAP }}>
        {panels.map((panel, i) => (
          <Panel key={panel.id} panel={panel} frames={frames[i]} timeRange={timeRange} />
        ))}
      </div>
    </data.ThemeContext.Provider>,
  );
};
