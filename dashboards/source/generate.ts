// Writes the rule files and dashboards, and the chart's copies. With --check, only compares.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { compare } from "./boards/compare.js";
import { fleet } from "./boards/fleet.js";
import { node } from "./boards/node.js";
import { workload } from "./boards/workload.js";
import { alertGroups } from "./rules/alerts.js";
import { recordingGroups } from "./rules/recording.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const HEADER = "# Generated from dashboards/source, where settings.ts holds the thresholds.\n";

const files = new Map<string, string>();
for (const [name, groups] of Object.entries({ recording: recordingGroups, alerts: alertGroups })) {
  const text = HEADER + stringify({ groups }, { lineWidth: 0, aliasDuplicateObjects: false });
  files.set(`dashboards/rules/${name}.yaml`, text);
  files.set(`helm/pmuscope/files/rules/${name}.yaml`, text);
}
for (const [name, board] of Object.entries({ fleet, workload, compare, node })) {
  const text = JSON.stringify(board, null, 2) + "\n";
  files.set(`dashboards/${name}.json`, text);
  files.set(`helm/pmuscope/files/dashboards/${name}.json`, text);
}

if (process.argv.includes("--check")) {
  const present = [...new Set([...files.keys()].map(dirname))]
    .filter((directory) => existsSync(join(ROOT, directory)))
    .flatMap((directory) => readdirSync(join(ROOT, directory)).map((name) => join(directory, name)))
    .filter((path) => /\.(json|yaml)$/.test(path));
  const stale = [...new Set([...files.keys(), ...present])].filter(
    (path) => !present.includes(path) || readFileSync(join(ROOT, path), "utf8") !== files.get(path),
  );
  for (const path of stale) {
    console.error(`${path} differs from its source: run \`npm run generate\` in dashboards/source`);
    process.exitCode = 1;
  }
  console.log(`${files.size} generated files, ${stale.length} stale`);
} else {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(ROOT, path)), { recursive: true });
    writeFileSync(join(ROOT, path), text);
  }
}
