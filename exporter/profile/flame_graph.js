// Draws the flame graph. Names are strangers' text, so they reach the page only as textContent.

/**
 * @typedef {object} Box
 * @property {string} name
 * @property {string} source
 * @property {string} kind
 * @property {number} depth
 * @property {number} start the weight to its left
 * @property {number} weight
 * @property {number} samples
 * @property {Box[]} callees
 * @property {Box} [caller]
 */

const ROW_PIXELS = 19;

/** @param {string} selector */
const element = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const graph = element("#graph");
const search = /** @type {HTMLInputElement} */ (element("#search"));

/**
 * `nodes` has four numbers for each box, callers first: its label, depth, weight and samples.
 * @type {{title: string, weight: number, samples: number, notes: string[],
 *   labels: [string, string, string][], nodes: number[]}}
 */
const profile = JSON.parse(element("#profile").textContent ?? "");

/** @returns {Box} */
function readTree() {
  const { weight, samples } = profile;
  /** @type {Box[]} */
  const path = [
    { name: "all", source: "", kind: "process", depth: 0, start: 0, weight, samples, callees: [] },
  ];
  for (let i = 0; i < profile.nodes.length; i += 4) {
    const [label, above, weight, samples] = profile.nodes.slice(i, i + 4);
    const [name, source, kind] = profile.labels[label];
    const caller = path[above];
    const left = caller.callees.at(-1);
    const start = left ? left.start + left.weight : caller.start;
    path[above + 1] = {
      name,
      source,
      kind,
      depth: above + 1,
      start,
      weight,
      samples,
      callees: [],
      caller,
    };
    caller.callees.push(path[above + 1]);
  }
  return path[0];
}

const root = readTree();
let zoomed = root;

/** @param {number} weight */
const percent = (weight) => `${((100 * weight) / (root.weight || 1)).toFixed(2)}%`;

/** @param {Box} box */
const matches = (box) =>
  search.value !== "" &&
  box !== root &&
  box.name.toLowerCase().includes(search.value.toLowerCase());

/**
 * A stack counts once, however many of its functions match.
 * @param {Box} box
 * @returns {number}
 */
function matchedWeight(box) {
  return matches(box)
    ? box.weight
    : box.callees.reduce((sum, each) => sum + matchedWeight(each), 0);
}

/** @param {Box} box */
function zoomTo(box) {
  zoomed = box;
  draw();
}

/**
 * @param {Box} box
 * @param {boolean} isAbove whether it is a caller of the zoomed box
 */
function drawBox(box, isAbove) {
  const shown = document.createElement("div");
  const width = isAbove ? 1 : box.weight / (zoomed.weight || 1);
  const left = isAbove ? 0 : (box.start - zoomed.start) / (zoomed.weight || 1);
  const source = box.source ? ` (${box.source})` : "";
  shown.title = `${percent(box.weight)}, ${box.samples.toLocaleString("en")} samples: ${box.name}${source}`;
  shown.textContent = box.name;
  shown.className = box.kind;
  shown.classList.toggle("above", isAbove);
  shown.classList.toggle("match", matches(box));
  Object.assign(shown.style, {
    left: `${100 * left}%`,
    width: `${100 * width}%`,
    top: `${box.depth * ROW_PIXELS}px`,
  });
  shown.onclick = () => zoomTo(box);
  shown.onmouseenter = () => (element("footer").textContent = shown.title);
  return shown;
}

function draw() {
  const narrowest = zoomed.weight / Math.max(graph.clientWidth, 1);
  const boxes = document.createDocumentFragment();
  for (let box = zoomed.caller; box; box = box.caller) boxes.prepend(drawBox(box, true));
  let depth = 0;
  const waiting = [zoomed];
  for (const box of waiting) {
    boxes.append(drawBox(box, false));
    depth = Math.max(depth, box.depth);
    waiting.push(...box.callees.filter((each) => each.weight >= narrowest));
  }
  graph.replaceChildren(boxes);
  graph.style.height = `${(depth + 1) * ROW_PIXELS}px`;
  element("#matched").textContent = search.value ? `${percent(matchedWeight(root))} found` : "";
}

document.title = element("h1").textContent = element("h1").title = profile.title;
for (const note of profile.notes) {
  element("#notes").appendChild(document.createElement("li")).textContent = note;
}
search.oninput = window.onresize = draw;
element("#reset").onclick = () => zoomTo(root);
document.onkeydown = (event) => {
  if (event.key === "Escape") zoomTo(root);
};
draw();
