// Writes the rule files and dashboards, and the chart's templates of them. With --check, only compares.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Document, Scalar, visit } from "yaml";
import { compare } from "./boards/compare.js";
import { fleet } from "./boards/fleet.js";
import { node } from "./boards/node.js";
import { workload } from "./boards/workload.js";
import { alertGroups } from "./rules/alerts.js";
import { recordingGroups } from "./rules/recording.js";
import { schema, settingsFile, withDefaults } from "./values.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const CHART = "helm/pmuscope";
const HEADER =
  "# Generated from dashboards/source. docs/alerts.md says how to change a threshold.\n";

/** What fills a placeholder needs no escapes in a literal block. */
function ruleFile(json: string): string {
  const document = new Document(JSON.parse(json));
  visit(document, {
    Scalar(_, scalar) {
      if (String(scalar.value).includes("<<")) scalar.type = Scalar.BLOCK_LITERAL;
    },
  });
  return HEADER + document.toString({ lineWidth: 0 });
}

const pretty = (value: unknown) => JSON.stringify(value, null, 2) + "\n";

const files = new Map<string, string>();
for (const [name, groups] of Object.entries({ recording: recordingGroups, alerts: alertGroups })) {
  const json = JSON.stringify({ groups });
  files.set(`dashboards/rules/${name}.yaml`, ruleFile(withDefaults(json)));
  files.set(`${CHART}/files/rules/${name}.yaml.in`, ruleFile(json));
}
for (const [name, board] of Object.entries({ fleet, workload, compare, node })) {
  // A colour's threshold is a number.
  const template = JSON.stringify(board).replace(/"value":"(<<thresholds\.\w+>>)"/g, '"value":$1');
  files.set(`dashboards/${name}.json`, pretty(JSON.parse(withDefaults(template))));
  files.set(`${CHART}/files/dashboards/${name}.json.in`, template + "\n");
}
files.set(`${CHART}/files/settings.json`, pretty(settingsFile));

// The chart's schema is written by hand, except for its last property, "rules".
const SCHEMA = `${CHART}/values.schema.json`;
const RULES_KEY = '\n    "rules": ';
const written = readFileSync(join(ROOT, SCHEMA), "utf8");
const rulesSchema = pretty(schema).replace(/\n(?=.)/g, "\n    ");
const byHand = written.slice(0, written.lastIndexOf(`${RULES_KEY}{\n`));
files.set(SCHEMA, `${byHand}${RULES_KEY}${rulesSchema}  }\n}\n`);

if (process.argv.includes("--check")) {
  const present = [...new Set([...files.keys()].map(dirname))]
    .filter((directory) => existsSync(join(ROOT, directory)))
    .flatMap((directory) => readdirSync(join(ROOT, directory)).map((name) => join(directory, name)))
    .filter((path) => files.has(path) || /^dashboards.*\.(json|yaml)$|\.in$/.test(path));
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
