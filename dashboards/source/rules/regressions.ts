// When a recent value is a regression against its baseline.
import {
  type Basis,
  KERNEL_EVENTS,
  TLBS,
  WORKLOAD,
  perCpuSecond,
  perInstruction,
} from "../promql.js";
import { thresholds } from "../settings.js";

export interface Regression {
  /** The matchers that pick its alert. */
  alert: string;
  /** The comparisons that start the alert. `scope` has further matchers. */
  begins: (scope: string) => string;
  /**
   * The comparisons that keep the alert firing. Their thresholds are lower, so that noise does not
   * resolve the alert. With `over`, they use the highest recent value in that window.
   */
  lasts: (scope: string, over?: string) => string;
}

export const ofEvent = (name: string, event: string, scope: string) =>
  `${name}{event="${event}"${scope && `,${scope}`}}`;

type Sides = Record<"recent" | "baseline" | "factor" | "floor", string>;

function regression(
  alert: string,
  basis: Basis,
  { event, factor, floor = "0" }: { event: string; factor: string; floor?: string },
  compare: (sides: Sides) => string,
): Regression {
  const values = (scope: string, over?: string) => {
    const recent = ofEvent(basis.recent, event, scope);
    const baseline = ofEvent(basis.baseline, event, scope);
    return { recent: over ? `max_over_time(${recent}[${over}])` : recent, baseline };
  };
  const eased = {
    factor: `(1 + (${factor} - 1) * ${thresholds.release})`,
    floor: `${floor} * ${thresholds.release}`,
  };
  return {
    alert,
    begins: (scope) => compare({ ...values(scope), factor, floor }),
    lasts: (scope, over) => compare({ ...values(scope, over), ...eased }),
  };
}

export const walksRose = ({ tlb, walks, floor }: (typeof TLBS)[number]) =>
  regression(
    `alertname="TLBMissRegression",tlb="${tlb}"`,
    perInstruction,
    { event: walks, factor: thresholds.walkFactor, floor },
    (is) => `(${is.recent} > ${is.floor}) / ${is.baseline} > ${is.factor}`,
  );

export const ipcFell = regression(
  `alertname="IPCRegression"`,
  perInstruction,
  { event: "cycles", factor: thresholds.ipcFactor },
  (is) => `${is.baseline} / ${is.recent} < ${is.factor}`,
);

/** The alert's value is the recent figure and not a factor, because the baseline is often 0. */
export const kernelEventRose = (each: (typeof KERNEL_EVENTS)[number]) =>
  regression(
    `alertname="${each.alert}"`,
    perCpuSecond,
    each,
    (is) => `(${is.recent} > ${is.floor}) > ${is.factor} * ${is.baseline}`,
  );

export const REGRESSIONS = [...TLBS.map(walksRose), ipcFell, ...KERNEL_EVENTS.map(kernelEventRose)];

export const whileFiring = (expression: string, alert: string) =>
  `${expression} and on (${WORKLOAD}) ALERTS{${alert},alertstate="firing"}`;
