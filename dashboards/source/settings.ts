// What users can change in the rules and dashboards. The rules hold a <<placeholder>> for each,
// which the chart, `pmuscope rules` and generate.ts fill.

/** A setting's kind and bounds, as the chart and `pmuscope rules` check them. */
export interface Form {
  kind: "number" | "window" | "text" | "matchers";
  usual: string;
  about: string;
  /** Valid in POSIX, Go and JavaScript alike. */
  pattern: string;
  /** Follows "expected" in an error. */
  expected: string;
  least?: number;
  most?: number;
}

const MINUTES = { m: 1, h: 60, d: 24 * 60 };
export const minutesIn = (text: string) =>
  parseInt(text) * MINUTES[text.slice(-1) as keyof typeof MINUTES];

const number = (usual: number, least: number, most: number, about: string): Form => ({
  kind: "number",
  usual: String(usual),
  about,
  pattern: "^([0-9]+[.]?|[0-9]*[.][0-9]+)([eE][+-]?[0-9]+)?$",
  expected: `a number from ${least} to ${most}`,
  least,
  most,
});
const factor = (about: string) => number(2, 1, 1000, about);
const share = (usual: number, about: string) => number(usual, 0, 1, about);
const floor = (usual: number, about: string) => number(usual, 0, 1e9, about);

const window = (usual: string, least: string, most: string, about: string): Form => ({
  kind: "window",
  usual,
  about,
  pattern: "^([0-9]{1,5}m|[0-9]{1,3}h|[0-9]{1,2}d)$",
  expected: `whole minutes, hours or days, from ${least} to ${most}`,
  least: minutesIn(least),
  most: minutesIn(most),
});

const regex = (usual: string, about: string): Form => ({
  kind: "text",
  usual,
  about,
  pattern: "^[^`\r\n]+$",
  expected: "a regular expression on one line, with no backtick",
});

export const LABEL_NAME = "[a-zA-Z_][a-zA-Z0-9_]*";

export const SECTIONS = {
  thresholds: {
    walkFactor: factor("`TLBMissRegression`: the recent value over the baseline"),
    negligibleInstructionWalks: floor(0.05, "its floor, per 1,000 instructions"),
    negligibleDataWalks: floor(0.1, "the same for the data TLB"),
    ipcFactor: share(0.7, "`IPCRegression`: the recent value over the baseline"),
    pageFaultFactor: factor("the same for `PageFaultRegression`"),
    negligiblePageFaults: floor(10_000, "its floor, per CPU-second"),
    shootdownFactor: factor("the same for `TLBShootdownRegression`"),
    negligibleShootdowns: floor(1000, "its floor, per CPU-second"),
    release: share(
      0.5,
      "the share of the change, and of the floor, that keeps a regression firing",
    ),
    contention: share(
      0.2,
      "`CPUContention`: the share of its time that a workload waits for others",
    ),
    idleCpus: number(0.02, 0, 1000, "a cgroup that uses fewer CPUs is not judged"),
    coverage: share(0.1, "nor is one whose counters ran for less of its CPU time"),
    samples: floor(30, "nor is one whose sampled walks gave fewer samples in one `rate` window"),
    quantile: share(0.25, "the quantile that stands for a window, on both sides of a comparison"),
    busyShare: share(0.8, "a workload that is busy for less of a window is intermittent"),
  },
  windows: {
    // Prometheus forgets a recorded series after five minutes.
    evaluation: window("1m", "1m", "4m", "between evaluations of the rules"),
    baselineEvaluation: window("3m", "1m", "4m", "the same for `pmuscope.baselines`"),
    rate: window(
      "5m",
      "1m",
      "1h",
      "of rates: four scrapes or more, and at most `--series.retention`",
    ),
    recent: window("30m", "10m", "6h", "of the recent value"),
    runPeriod: window(
      "1h",
      "10m",
      "1d",
      "the longest time between runs of an intermittent workload",
    ),
    history: window("1d", "2h", "7d", "of the baseline"),
    minimumHistory: window("2h", "10m", "7d", "a younger workload has no baseline"),
    hold: window(
      "7d",
      "1h",
      "30d",
      "how long a baseline outlasts a regression, or a time with no work",
    ),
    regressionFor: window("10m", "0m", "1d", "how long a regression is pending"),
    contentionFor: window(
      "15m",
      "1m",
      "1d",
      "how long `CPUContention` is pending, and how long it lingers",
    ),
    downFor: window("5m", "0m", "1d", "how long `PmuscopeDown` is pending"),
    healthFor: window("15m", "0m", "1d", "the same for the other alerts on the exporter"),
    overflow: window("30m", "5m", "1d", "how long `PmuscopeOverflow` remembers an overflow"),
  },
  selectors: {
    targets: {
      kind: "matchers",
      usual: "",
      about:
        "a list of matchers on the targets' labels, such as `job`. Those on `namespace` would hide the nodes",
      // They also go into the format strings of the alerts' texts.
      pattern: `^${LABEL_NAME}(=|!=|=~|!~)"([^"\`%\\\\\r\n]|\\\\\\\\)*"$`,
      expected:
        'a matcher such as env="production", with no backtick or %, and each backslash doubled',
    },
    ignoredWorkloads: regex("session-.*[.]scope", "workloads that are never judged"),
    exporterJobs: regex(
      ".*pmuscope.*",
      "jobs whose targets are exporters even if they never answered",
    ),
    clusterLabel: {
      kind: "text",
      usual: "cluster",
      about: "the label that tells clusters apart; it need not exist",
      pattern: `^${LABEL_NAME}$`,
      expected: "a label's name",
    },
  },
} satisfies Record<string, Record<string, Form>>;

export const RUNBOOK_URL: Form = {
  kind: "text",
  usual: "docs/runbook.md",
  about: "where your readers find the runbook",
  pattern: "^[^ \t\r\n#]+$",
  expected: "an address with no space and no #",
};

function placeholders<Section extends keyof typeof SECTIONS>(section: Section) {
  const entries = Object.keys(SECTIONS[section]).map((name) => [name, `<<${section}.${name}>>`]);
  return Object.fromEntries(entries) as Record<keyof (typeof SECTIONS)[Section], string>;
}

export const thresholds = placeholders("thresholds");
export const selectors = placeholders("selectors");
/** Each stands for its minutes. */
export const windows = placeholders("windows");
export const runbookUrl = "<<runbookUrl>>";

/** The placeholder of the sum of windows. */
export const sumOf = (...parts: string[]) => parts.join("").replaceAll(">><<", "+");

/** Where a browser reaches an exporter, or a proxy to them all. */
export const flameGraphAddress = "http://localhost:19468";
