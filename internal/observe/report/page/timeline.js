
// The warm-up chart: lanes over one axis of time. Events are summed in columns, so that their number does not matter.

const timeline = { from: 0, to: page.length, left: 128, width: 0, columns: /** @type {Column[]} */ ([]) };

/**
 * @typedef {object} Column
 * @property {ByTier} cpu
 * @property {number[]} compiled by C1 and by C2
 * @property {Page["deoptimisations"]} deoptimised
 * @property {number} collections
 * @property {number} paused
 * @property {number} codeBytes
 */

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {number} at */
const xOf = (at) => timeline.left + (timeline.width * (at - timeline.from)) / (timeline.to - timeline.from);

/** @param {PointerEvent} event */
function timeAt(event) {
  const part = (event.clientX - find("#timeline").getBoundingClientRect().left - timeline.left) / timeline.width;
  return timeline.from + Math.min(Math.max(part, 0), 1) * (timeline.to - timeline.from);
}

/** @param {number} at */
const columnAt = (at) => timeline.columns[Math.floor((timeline.columns.length * (at - timeline.from)) / (timeline.to - timeline.from))];

/** Spreads each sample over the columns near it: the fewer there are, the further, so that chance does not shape the curve. */
function spreadSamples() {
  const inSight = page.curve.filter((s) => s.at >= timeline.from && s.at <= timeline.to);
  const step = (timeline.to - timeline.from) / timeline.columns.length;
  const reach = Math.max(step, Math.min((1.5 * sum(page.cpu)) / page.curve.length, 10), Math.min((20 * (timeline.to - timeline.from)) / inSight.length, 6 * step));
  for (const s of inSight) {
    for (let i = Math.floor((s.at - reach - timeline.from) / step); timeline.from + i * step < s.at + reach; i++) {
      const weight = Math.max(0, 1 - Math.abs(timeline.from + (i + 0.5) * step - s.at) / reach);
      timeline.columns[i]?.cpu.forEach((_, tier, cpu) => (cpu[tier] += weight * s.cpu[tier]));
    }
  }
}

function sumColumns() {
  const length = Math.round(timeline.width / 6);
  timeline.columns = Array.from({ length }, () => ({ cpu: page.tiers.map(() => 0), compiled: [0, 0], deoptimised: [], collections: 0, paused: 0, codeBytes: 0 }));
  spreadSamples();
  for (const d of page.deoptimisations) columnAt(d.at)?.deoptimised.push(d);
  page.compilations.at.forEach((at, i) => {
    const column = columnAt(at);
    if (column) column.compiled[page.compilations.tier[i] === 4 ? 1 : 0]++;
  });
  for (const [at, took, collections] of page.collections) {
    const column = columnAt(at);
    if (column) (column.collections += collections), (column.paused += took);
  }
  let next = 0;
  timeline.columns.forEach((column, i) => {
    const end = timeline.from + ((i + 1) * (timeline.to - timeline.from)) / length;
    while (next < page.codeCache.length && page.codeCache[next][0] <= end) next++;
    column.codeBytes = page.codeCache[next - 1]?.[1] ?? 0;
  });
}

/**
 * @typedef {object} Lane
 * @property {string} title
 * @property {number} height
 * @property {string[]} colours
 * @property {(column: Column) => number[]} stack the parts of a column's bar, from the bottom
 * @property {(highest: number) => string} scale
 * @property {boolean} asBars or else as an area
 */

/** @returns {Lane[]} */
function lanes() {
  const order = [3, 2, 1, 0, 4, 5];
  const step = (timeline.to - timeline.from) / timeline.columns.length;
  /** @param {number} n */
  const most = (n) => (n ? `up to ${count(n)}` : "none");
  return [
    { title: "Time by tier", height: 132, asBars: false, colours: order.map(colour), scale: () => "0 to 100%", stack: (c) => order.map((tier) => c.cpu[tier] / (sum(c.cpu) || 1)) },
    { title: "Compilations", height: 34, asBars: true, colours: [colour(3), colour(1)], scale: most, stack: (c) => [c.compiled[1], c.compiled[0]] },
    { title: "Deoptimisations", height: 28, asBars: true, colours: ["var(--bad)"], scale: most, stack: (c) => [c.deoptimised.length] },
    { title: "Collections", height: 28, asBars: true, colours: [colour(5)], scale: (ms) => (ms ? `up to ${percent(Math.min(ms, step), step)} paused` : "none"), stack: (c) => [c.paused] },
    { title: "Code cache", height: 28, asBars: false, colours: [colour(4)], scale: (bytes) => `up to ${size(bytes)}`, stack: (c) => [c.codeBytes] },
  ];
}

/** The outline of a band between two heights in each column. @param {number[]} lower @param {number[]} upper @param {boolean} asBars */
function outline(lower, upper, asBars) {
  /** @param {number} column */
  const x = (column) => timeline.left + (column * timeline.width) / lower.length;
  if (asBars) return lower.map((y, i) => (y > upper[i] ? `M${x(i)},${y}V${Math.min(upper[i], y - 1.5)}H${x(i + 1) - 1}V${y}z` : "")).join("");
  /** @param {number[]} heights */
  const points = (heights) => [`${x(0)},${heights[0]}`, ...heights.map((y, i) => `${x(i + 0.5)},${y}`), `${x(heights.length)},${heights.at(-1)}`];
  return `M${[...points(upper), ...points(lower).reverse()].join(" ")}z`;
}

/** @param {Lane} lane @param {number} top */
function drawLane(lane, top) {
  const stacks = timeline.columns.map(lane.stack);
  const highest = Math.max(...stacks.map(sum));
  const bottom = top + lane.height;
  /** @param {number} parts */
  const heights = (parts) => stacks.map((stack) => bottom - (lane.height * sum(stack.slice(0, parts))) / (highest || 1));
  return svg("g", {},
    svg("text", { x: 0, y: top + 11, class: "lane" }, lane.title),
    svg("text", { x: 0, y: top + 25 }, lane.scale(highest)),
    svg("line", { x1: timeline.left, x2: timeline.left + timeline.width, y1: bottom + 0.5, y2: bottom + 0.5, class: "rule" }),
    ...lane.colours.map((fill, part) => svg("path", { d: outline(heights(part), heights(part + 1), lane.asBars), fill })));
}

/** @param {number} y */
function drawAxis(y) {
  const rough = (timeline.to - timeline.from) / (timeline.width / 110);
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough) ?? rough;
  const axis = svg("g", {});
  for (let i = Math.ceil(timeline.from / step); xOf(i * step) < timeline.left + timeline.width - 20; i++) {
    const label = timeline.to >= 2000 ? `${+((i * step) / 1000).toFixed(5)} s` : `${+(i * step).toFixed(3)} ms`;
    axis.append(svg("line", { x1: xOf(i * step), x2: xOf(i * step), y1: y - 8, y2: y - 3, class: "rule" }), svg("text", { x: xOf(i * step), y: y + 9, "text-anchor": "middle" }, label));
  }
  return axis;
}

/** Marks the deoptimisation of the headline. @param {number} bottom */
function drawFlag(bottom) {
  const worst = page.findings[page.headline];
  if (!worst || !columnAt(worst.at)) return "";
  const x = xOf(worst.at);
  const title = `${short(worst.title.join(""))}: `;
  const text = `${title.length * 8 < timeline.width ? title : ""}${time(worst.time)} lost`;
  const reach = text.length * 3.5;
  return svg("g", {},
    svg("line", { x1: x, x2: x, y1: 16, y2: bottom, stroke: "var(--bad)", "stroke-width": 1.5, "stroke-dasharray": "4 3" }),
    svg("text", { x: Math.max(reach, Math.min(x, timeline.left + timeline.width - reach)), y: 11, class: "flag", "text-anchor": "middle" }, text));
}

function drawTimeline() {
  const holder = find("#timeline");
  timeline.width = Math.max(holder.clientWidth - timeline.left, 100);
  sumColumns();
  const chart = svg("svg", { width: "100%", role: "img", "aria-label": "The share of time in each tier as the run goes on" });
  let y = 22;
  for (const lane of lanes()) {
    chart.append(drawLane(lane, y));
    y += lane.height + 9;
  }
  chart.append(drawAxis(y), drawFlag(y - 9), svg("rect", { id: "selection", y: 22, height: y - 31, fill: "var(--link)", opacity: 0.2 }));
  holder.replaceChildren(fill(chart, { height: y + 14 }, []));
  find("#whole-run").hidden = timeline.to - timeline.from === page.length;
}

/** @param {PointerEvent} event */
function describeColumn(event) {
  const c = columnAt(timeAt(event));
  if (!c) return "";
  const costliest = [...c.deoptimised].sort((a, b) => b.lost - a.lost).slice(0, 4);
  return [
    `At ${time(timeAt(event))}: ${shares(c.cpu) || "no Java code ran"}`,
    `${count(c.compiled[0])} compilations by C1, ${count(c.compiled[1])} by C2; ${size(c.codeBytes)} of code`,
    `${count(c.collections)} collections in ${time(c.paused)}`,
    ...costliest.map((d) => `Deoptimised ${short(page.names[d.name])}: ${d.cause}`),
  ].join("\n");
}

/** @param {number} from @param {number} to */
function zoomTimeline(from, to) {
  Object.assign(timeline, { from, to });
  drawTimeline();
}

function startTimeline() {
  const holder = find("#timeline");
  holder.addEventListener("pointerdown", (down) => {
    /** @param {PointerEvent} event */
    const range = (event) => [timeAt(down), timeAt(event)].sort((a, b) => a - b);
    holder.setPointerCapture(down.pointerId);
    holder.onpointermove = (event) => {
      const [left, right] = range(event).map(xOf);
      fill(find("#selection"), { x: left, width: right - left }, []);
    };
    holder.onpointerup = (event) => {
      const [from, to] = range(event);
      holder.onpointermove = holder.onpointerup = null;
      if (xOf(to) - xOf(from) > 5 && to - from > 0.1) zoomTimeline(from, to);
      else drawTimeline();
    };
  });
  find("#whole-run").addEventListener("click", () => zoomTimeline(0, page.length));
  explainOnHover(holder, describeColumn);
  addEventListener("resize", drawTimeline);
  drawTimeline();
}
