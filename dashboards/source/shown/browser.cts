// Grafana's library looks for a browser as it loads, so import this before it. In Node.js it loads
// only as CommonJS, which is why these files end in .cts.
import { JSDOM } from "jsdom";

const { window } = new JSDOM("", { url: "http://localhost/" });
Object.assign(globalThis, { window, document: window.document });
// Newer Node.js has one of its own.
globalThis.navigator ??= window.navigator;
