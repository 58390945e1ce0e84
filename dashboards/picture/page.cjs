// Lays out a dashboard's panels with Grafana's own components, which draw.js gives their data.
const React = require("react");
const { createRoot } = require("react-dom/client");
const data = require("@grafana/data");
const ui = require("@grafana/ui");
const { TableNG } = require("@grafana/ui/unstable");
const { shownFrames } = require("../source/shown/frames.cts");

const theme = data.createTheme({ colors: { mode: "dark" } });
const ROW_PIXELS = 38;
const GAP = 8;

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
  const frames = await Promise.all(panels.map((panel) => shownFrames(panel, theme)));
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
