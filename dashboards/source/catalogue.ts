// The catalogue of derived figures, which `stat`, `diff` and `top` are built from too.
import { readFileSync } from "node:fs";
import type { Unit } from "./boards/panels.js";

/** scale * numerator / denominator */
export interface Formula {
  key: string;
  numerator: string;
  denominator: string;
  scale?: number;
  panel?: {
    title: string;
    /** For a table's column; the title if there is none. */
    heading?: string;
    description: string;
    unit: Unit;
    /** What an empty panel says. */
    empty?: string;
  };
}

/** As a denominator: the time on the wall clock, which rate() has divided by already. */
export const ELAPSED = "elapsed_seconds";

const FILE = new URL("../../../exporter/cli/results/figures.json", import.meta.url);
const formulas = JSON.parse(readFileSync(FILE, "utf8")) as Formula[];

export function formula(key: string): Formula {
  const found = formulas.find((each) => each.key === key);
  if (!found) throw new Error(`${FILE.pathname} has no figure with the key ${key}`);
  return found;
}
