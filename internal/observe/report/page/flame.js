
// The flame graph, with callers above their callees. Only the bars that are wide enough to see are in the document.

const flame = { focus: 0, rowPixels: 19, search: /** @type {HTMLInputElement} */ (find("#flame-search")) };

/** The index of a bar and those of its callers, outermost first. @param {number} index */
function pathTo(index) {
  const path = [index];
  for (let i = index - 1; i >= 0; i--) if (page.flame[i].depth < page.flame[path[0]].depth) path.unshift(i);
  return path;
}

function drawFlame() {
  const focus = page.flame[flame.focus];
  const whole = sum(focus.cpu) || 1;
  const narrowest = 1.5 / find("#flame").clientWidth;
  const wanted = flame.search.value.toLowerCase();
  const bars = html("div");
  let rows = 0;
  /** @param {number} index @param {number} left @param {number} width */
  const draw = (index, left, width) => {
    const bar = page.flame[index];
    const name = page.names[bar.name];
    const kind = `bar${bar.inlined ? " inlined" : ""}${name.toLowerCase().includes(wanted) ? "" : " dim"}`;
    const style = `left: ${100 * left}%; width: ${100 * width}%; top: ${bar.depth * flame.rowPixels}px; background: ${stripes(bar.cpu)}`;
    bars.append(html("div", { class: kind, style, "data-index": index }, width > 18 * narrowest ? short(name) : ""));
    rows = Math.max(rows, bar.depth + 1);
  };
  for (const index of pathTo(flame.focus)) draw(index, 0, 1);
  /** @type {number[]} where the next bar of each depth starts */
  const next = [];
  next[focus.depth + 1] = 0;
  for (let i = flame.focus + 1; page.flame[i]?.depth > focus.depth; i++) {
    const { depth, cpu } = page.flame[i];
    const [left, width] = [next[depth], sum(cpu) / whole];
    [next[depth], next[depth + 1]] = [left + width, left];
    if (width >= narrowest) draw(i, left, width);
  }
  bars.style.height = `${rows * flame.rowPixels}px`;
  find("#flame").replaceChildren(bars);
}

/** @param {Event} event */
const barIndexAt = (event) => Number(/** @type {HTMLElement} */ (event.target).dataset.index);

function startFlame() {
  find("#flame").addEventListener("click", (event) => {
    if (page.flame[barIndexAt(event)]) (flame.focus = barIndexAt(event)), drawFlame();
  });
  explainOnHover(find("#flame"), (event) => {
    const bar = page.flame[barIndexAt(event)];
    return bar ? `${page.names[bar.name]}${bar.inlined ? " (inlined)" : ""}\n${time(sum(bar.cpu))}, ${percent(sum(bar.cpu))} of all\n${shares(bar.cpu)}` : "";
  });
  flame.search.addEventListener("input", drawFlame);
  find("#profile").setAttribute("href", `data:application/gzip;base64,${page.profile}`);
  find("#flame-hint").append(`${count(page.samples)} samples of processor time. Click a bar to zoom in, and one above it to zoom out. Inlined methods are pale and slanted.`);
  if (page.storedCPU > 0) {
    find("#flame-hint").append(` ${percent(page.storedCPU)} of the time was in code from the warm cache, which is not divided among the methods inlined into it; dewar report --cold shows those.`);
  }
  drawFlame();
}
