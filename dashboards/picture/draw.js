// Draws dashboards from the last minutes of a Prometheus, without a Grafana server.
// usage: node draw.js PROMETHEUS_URL DIRECTORY BOARD[:ROWS]... [VARIABLE=VALUE...]
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";

const here = (path) => join(import.meta.dirname, path);
const [prometheus, directory, ...words] = process.argv.slice(2);
const chosen = Object.fromEntries(
  words.filter((w) => w.includes("=")).map((w) => w.split(/=(.*)/)),
);
const end = Math.floor(chosen.end ?? Date.now() / 1000);
const seconds = Number(chosen.seconds ?? 150);
const start = end - seconds;

async function answer(board, target) {
  const values = {
    __range: `${seconds}s`,
    __interval: "1s",
    __interval_ms: 1000,
    __rate_interval: "6s",
    __rate_interval_ms: 6000,
  };
  for (const { name, allValue, current } of board.templating.list) {
    values[name] = chosen[name] ?? allValue ?? current?.value;
  }
  const query = target.expr.replace(
    /\$([a-z_]+)|\$\{([a-z_]+):raw\}/g,
    (_, a, b) => values[a ?? b],
  );
  const body = new URLSearchParams({ query, time: end, start, end, step: 1 });
  const route = target.instant ? "query" : "query_range";
  const reply = await (
    await fetch(`${prometheus}/api/v1/${route}`, { method: "POST", body })
  ).json();
  if (reply.error) throw new Error(`${query}: ${reply.error}`);
  return { ...target, result: reply.data.result, stepMs: 1000 };
}

buildSync({
  entryPoints: [here("page.cjs")],
  loader: { ".cjs": "jsx" },
  external: ["monaco-editor"],
  // One copy of each, also for the file that comes from ../source.
  absWorkingDir: here("."),
  alias: { "@grafana/data": "@grafana/data", rxjs: "rxjs" },
  outfile: here("out/page.js"),
  bundle: true,
  define: { "process.env.NODE_ENV": '"production"', global: "window" },
  logLevel: "error",
});
const executablePath = execFileSync("which", ["chromium"], {
  encoding: "utf8",
}).trim();
const browser = await chromium.launch({ executablePath });
for (const [name, rows = Infinity] of words
  .filter((w) => !w.includes("="))
  .map((w) => w.split(":"))) {
  const board = JSON.parse(readFileSync(here(`../${name}.json`), "utf8"));
  const cut = board.panels.filter(({ type }) => type === "row")[rows];
  const panels = board.panels.filter(({ id }) => !cut || id < cut.id);
  for (const panel of panels) {
    panel.targets = await Promise.all((panel.targets ?? []).map((target) => answer(board, target)));
  }
  const page = await browser.newPage({
    viewport: { width: 1500, height: 2600 },
  });
  page.on("pageerror", (error) => console.error(error));
  // The page and its icons come from files; nothing goes to the network.
  await page.route("**", (route) => {
    const icon = /img\/icons\/(.*\.svg)/.exec(route.request().url());
    if (!icon)
      return route.fulfill({
        contentType: "text/html",
        body: '<!doctype html><body style="margin: 0"><div id="root"></div>',
      });
    return route
      .fulfill({
        path: here(`node_modules/@grafana/ui/dist/public/icons/${icon[1]}`),
      })
      .catch(() => route.abort());
  });
  await page.goto("http://localhost/");
  await page.addStyleTag({ path: here("out/page.css") });
  await page.addScriptTag({ path: here("out/page.js") });
  await page.evaluate((all) => window.draw(...all), [panels, start, end]);
  await page.waitForTimeout(3000);
  await page.locator("#board").screenshot({ path: join(directory, `${name}.png`) });
  await page.close();
}
await browser.close();
