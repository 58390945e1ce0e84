// Every threshold, window and selector of the rules. After a change, run `npm run generate`.

export const selectors = {
  /** Matchers added to every series that the rules read, such as `env="production"`. */
  targets: [] as string[],
  /** Workloads that are never judged, as a regular expression: by default, login sessions. */
  ignoredWorkloads: "session-.*[.]scope",
  /** Jobs whose targets count as exporters even if they have never answered a scrape. */
  exporterJobs: ".*pmuscope.*",
  /** The label that tells clusters apart in a shared store. It need not exist. */
  clusterLabel: "cluster",
};

export const thresholds = {
  /** TLBMissRegression: walks per 1,000 instructions over their baseline. */
  walkFactor: 2,
  /** Walks per 1,000 instructions below which a rise is negligible. */
  negligibleWalks: { instruction: 0.05, data: 0.1 },
  /** Its text says so if the share of anonymous memory in huge pages fell by more than this. */
  hugePageFall: 0.15,
  /** IPCRegression: instructions per cycle over their baseline. */
  ipcFactor: 0.7,
  /** PageFaultRegression and TLBShootdownRegression: events per CPU-second over their baseline. */
  kernelEventFactor: 2,
  /** Events per CPU-second below which a rise is negligible. */
  negligibleKernelEvents: { page_faults: 10_000, tlb_shootdowns: 1000 },
  /** CPUContention: the share of a workload's runnable time that it waits for other workloads. */
  contention: 0.2,
  /** A regression's text says that contention rose if it is over this share, and this factor. */
  contentionRise: { share: 0.05, factor: 2 },
  /** A cgroup that uses, or for CPUContention wants, fewer CPUs than this is not judged. */
  idleCpus: 0.02,
  /** Counters that ran for less than this share of the CPU time are not trusted. */
  coverage: 0.1,
  /**
   * On a node that samples, a cgroup is judged only if its TLB walks in one rate window are worth
   * this many samples, or would be at three times the negligible rate.
   */
  samples: 30,
  /**
   * Both sides of a comparison are this quantile of their window. A rise must fill the rest of
   * the recent window to be seen, and the rest of the history to become the new baseline.
   */
  quantile: 0.25,
  /** A workload that is busy for less than this share of a window is intermittent. */
  busyShare: 0.8,
};

/** In minutes. */
export const windows = {
  evaluation: 1,
  /** Of the rules that read a whole day. Keep it under Prometheus's lookback of 5 minutes. */
  baselineEvaluation: 3,
  /** At least four scrape intervals, and at most the exporter's --series.retention. */
  rate: 5,
  recent: 30,
  /** The longest time from one run of an intermittent workload to the next. */
  runPeriod: 60,
  history: 24 * 60,
  /** A younger workload has no baseline. */
  minimumHistory: 2 * 60,
  /** How far a daily peak may move from one day to the next. */
  dailySlack: 60,
  /** The precision of a revision's age. */
  revisionAgeStep: 10,
  regressionFor: 10,
  contentionFor: 15,
  downFor: 5,
  healthFor: 15,
  /** How long PmuscopeOverflow remembers an overflow. */
  overflow: 30,
};

/** Where a browser reaches an exporter, or a proxy to them all. */
export const flameGraphAddress = "http://localhost:19468";

/** Where your readers find docs/runbook.md. */
export const runbookUrl = "docs/runbook.md";
