
// The first screen: the run's figures and its findings. This file comes last, and draws the page.

function drawFigures() {
  const c = page.compilations;
  const stored = c.note.filter((note) => page.names[note].startsWith("from the warm cache")).length;
  const figures = [
    ["Run", time(page.length), page.ending],
    ["Warm after", page.warm < 0 ? "never" : time(page.warm), ""],
    ["Time in C2 code", percent(page.cpu[3]), ""],
    ["Compilations", count(c.at.length - stored), `${time(sum(c.took))}${stored ? `; ${count(stored)} more from the cache` : ""}`],
    ["Deoptimisations", count(page.deoptimisations.length), ""],
    ["Collections", count(sum(page.collections.map((row) => row[2]))), time(sum(page.collections.map((row) => row[1])))],
    ["JDK", page.jdk.split("+")[0], ""],
  ];
  find("#figures").append(...figures.map(([title, value, note]) => html("div", {}, html("dt", {}, title), html("dd", {}, value, html("small", {}, note)))));
}

/** @param {Prose} prose @param {(name: string) => Node} drawName */
const drawProse = (prose, drawName) => prose.map((text, i) => (i % 2 ? drawName(text) : text));

/** @param {Finding} f */
function drawFinding(f) {
  const link = html("a", { href: "#hot-methods" }, "Show the method");
  link.addEventListener("click", () => showMethod(f.method));
  return html("li", { class: f.kind },
    html("div", { class: "cost" }, html("b", {}, time(f.time)), f.measure),
    html("div", {},
      html("span", { class: "kind" }, f.kind),
      html("h3", {}, ...drawProse(f.title, (name) => html("code", {}, name))),
      html("p", {}, ...drawProse(f.detail, shortCode), " ", html("span", { class: "advice" }, f.advice), " ", f.method < 0 ? "" : link)));
}

/** The worst two findings are in sight, and so is the headline. */
function drawFindings() {
  const first = page.findings.filter((f, i) => i < 2 || i === page.headline);
  const others = page.findings.filter((f) => !first.includes(f));
  find("#findings").append(...first.map(drawFinding));
  if (first.length === 0) {
    find("#findings").append(html("li", { class: "none" }, html("h3", {}, "No findings"),
      html("p", {}, page.samples < 25 ? "The run was too short to tell much." : "No deoptimisation, call or slow tier cost enough time to matter.")));
  }
  find("#more").hidden = others.length === 0;
  find("#more summary").append(`${others.length} more ${others.length === 1 ? "finding" : "findings"}`);
  find("#more ol").append(...others.map(drawFinding));
}

document.title = `dewar report: ${page.command}`;
fill(find("#command"), { title: page.command }, [page.command]);
for (const legend of document.querySelectorAll(".legend")) legend.append(...page.tiers.map((title, tier) => html("li", {}, swatch(colour(tier)), title)));
drawFigures();
drawFindings();
startTimeline();
startFlame();
startMethods();
find("#compilation-search").addEventListener("input", drawCompilations);
drawCompilations();
