// What users can change in the rules and dashboards. The rules hold a <<placeholder>> for each,
// which the chart, `pmuscope rules` and generate.ts fill.

/** A setting's kind and bounds, as the chart and `pmuscope rules` check them. */
export interface Form {
  kind: "number" | "window" | "text" | "matchers";
  usual: string;
  about: string;
  /**
   * Valid in both RE2 and JavaScript, with no escape between brackets except a doubled backslash.
   */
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
    walkFactor: factor("TLB walks fire above this multiple of the baseline"),
    negligibleInstructionWalks: floor(
      0.05,
      "Fewer instruction TLB walks per 1,000 instructions never fire",
    ),
    negligibleDataWalks: floor(0.1, "Fewer data TLB walks per 1,000 instructions never fire"),
    ipcFactor: share(0.7, "IPC fires below this share of the baseline"),
    pageFaultFactor: factor("Page faults fire above this multiple of the baseline"),
    negligiblePageFaults: floor(10_000, "Fewer page faults per CPU-second never fire"),
    shootdownFactor: factor("Shootdowns fire above this multiple of the baseline"),
    negligibleShootdowns: floor(1000, "Fewer shootdowns per CPU-second never fire"),
    release: share(
      0.5,
      "A regression keeps firing while this share of the threshold's change remains",
    ),
    contention: share(0.2, "Contention fires above this share of runnable time"),
    idleCpus: number(0.02, 0, 1000, "Cgroups that use fewer CPUs are skipped"),
    coverage: share(0.1, "Cgroups with lower counter coverage are skipped"),
    samples: floor(30, "Cgroups with fewer sampled walks per `rate` window are skipped"),
    quantile: share(0.25, "Quantile taken of the recent window and of the history"),
    busyShare: share(0.8, "Workloads that are busy for less of a window count as periodic jobs"),
  },
  windows: {
    // Prometheus forgets a recorded series after five minutes.
    evaluation: window("1m", "1m", "4m", "Interval between evaluations of the rules"),
    baselineEvaluation: window("3m", "1m", "4m", "Interval between evaluations of the baselines"),
    rate: window("5m", "1m", "1h", "Window of rates: from four scrapes up to `--series.retention`"),
    recent: window("30m", "10m", "6h", "Window of the recent value"),
    runPeriod: window("1h", "10m", "1d", "Longest time between runs of a periodic job"),
    history: window("1d", "2h", "7d", "Window of the baseline"),
    minimumHistory: window("2h", "10m", "7d", "History that a workload needs to have a baseline"),
    hold: window("7d", "1h", "30d", "How long a baseline is kept during a regression or a pause"),
    regressionFor: window("10m", "0m", "1d", "How long a regression is pending"),
    contentionFor: window("15m", "1m", "1d", "How long `CPUContention` takes to fire and to end"),
    downFor: window("5m", "0m", "1d", "How long `PmuscopeDown` is pending"),
    healthFor: window("15m", "0m", "1d", "How long the exporter's other alerts are pending"),
    overflow: window("30m", "5m", "1d", "How long `PmuscopeOverflow` lasts after an overflow"),
  },
  selectors: {
    targets: {
      kind: "matchers",
      usual: "",
      about: "Matchers on target labels, such as `job` but not `namespace`",
      // They also go into the format strings of the alerts' texts.
      pattern: `^${LABEL_NAME}(=|!=|=~|!~)"([^"\`%\\\\\r\n]|\\\\\\\\)*"$`,
      expected:
        'a matcher such as env="production", with no backtick or %, and each backslash doubled',
    },
    ignoredWorkloads: regex("session-.*[.]scope", "Workloads that never fire an alert"),
    exporterJobs: regex(
      ".*pmuscope.*",
      "Jobs whose targets can fire `PmuscopeDown` without ever having answered",
    ),
    clusterLabel: {
      kind: "text",
      usual: "cluster",
      about: "Label that tells clusters apart, if there is one",
      pattern: `^${LABEL_NAME}$`,
      expected: "a label's name",
    },
  },
} satisfies Record<string, Record<string, Form>>;

export const RUNBOOK_URL: Form = {
  kind: "text",
  usual: "docs/runbook.md",
  about: "Address of the runbook in the alerts' links",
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
