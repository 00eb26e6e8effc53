
// The hot methods, of which one at a time is shown in full, and the list of all compilations.

/** @param {string} text */
const quiet = (text) => html("span", { class: "quiet" }, text);

/** @param {string} title @param {unknown[]} rows @param {string} otherwise @param {() => Node} draw */
const part = (title, rows, otherwise, draw) => [html("h4", {}, title), rows.length ? html("div", { class: "scroll" }, draw()) : quiet(otherwise)];

/** @param {Instruction[]} assembly */
function drawAssembly(assembly) {
  const times = assembly.map((row) => row.cpu ?? 0);
  const [whole, hottest] = [sum(times), times.reduce((a, b) => Math.max(a, b))];
  const listing = table(["Time ", "Address ", "Instruction", "Source, bytecode and notes"], assembly.map((row) => [
    row.cpu ? percent(row.cpu, whole) : "", quiet(row.address.toString(16)), row.text, quiet(short([row.origin, row.note].filter(Boolean).join("  ; "))),
  ]), "assembly");
  listing.querySelectorAll("tbody tr").forEach((row, i) => {
    if (times[i] > 0) fill(row, { style: `background: rgb(232 115 90 / ${0.08 + (0.4 * times[i]) / hottest})`, class: times[i] === hottest ? "hottest" : "" }, []);
  });
  return listing;
}

/** @param {number} index */
function showMethod(index) {
  const m = page.methods[index];
  const uncompiled = "No compiled code of this method was sampled.";
  find("#method-list").querySelectorAll("button").forEach((button, i) => button.setAttribute("aria-pressed", String(i === index)));
  find("#method").replaceChildren(
    html("h3", {}, html("code", {}, m.signature)),
    html("p", { class: "hint" }, `${time(sum(m.self))} of its own${sum(m.self) ? ` (${shares(m.self)})` : ""}, and ${time(m.total)} with all that it calls.`),
    ...part("Tier history", m.history, "It was never compiled.", () => table(["At ", "What happened"], m.history.map((h) => [
      time(h.at), h.tier ? html("span", {}, swatch(levelColour(h.tier)), h.text) : html("span", { class: "bad" }, swatch("var(--bad)"), h.text),
    ]))),
    ...part("Inlining", m.calls, m.code ? "Its code has no calls to show." : uncompiled, () => table(["Call", "Decision", "Source", "Receivers"], m.calls.map((c) => [
      fill(shortCode(page.names[c.name]), { style: `margin-left: ${14 * (c.depth - 1)}px` }, []),
      html("span", { class: c.inlined ? "good" : "bad" }, c.inlined ? c.verdict : `not inlined: ${c.verdict}`), quiet(c.source), quiet(short(c.seen ?? "")),
    ]), "calls")),
    ...part("Type profiles", m.types, "It has none.", () => table(["Source", "Instruction", "Count ", "Classes"], m.types.map((t) => [
      quiet(t.source), shortCode(t.instruction), count(t.count), html("span", { title: t.seen }, short(t.seen)),
    ]))),
    ...part("Assembly", m.assembly, m.code ? "Its code had too few samples to annotate." : uncompiled, () => drawAssembly(m.assembly)),
    html("p", { class: "hint" }, m.code && `The inlining and the assembly are those of its hottest code: ${m.code}. A sample tends to fall on the instruction after a slow one.`));
  const hottest = find("#method .hottest");
  hottest?.closest(".scroll")?.scrollTo(0, hottest.offsetTop - 180);
}

function startMethods() {
  if (page.methods.length === 0) return find("#method-list").append(quiet("The run was too short for a sample of any method."));
  page.methods.forEach((m, i) => {
    const meter = html("span", { class: "meter", style: `width: ${(100 * sum(m.self)) / (sum(page.methods[0].self) || 1)}%; background: ${stripes(m.self)}` });
    const button = html("button", { title: m.signature }, html("b", {}, percent(sum(m.self))), html("code", {}, short(page.names[m.name])), meter);
    button.addEventListener("click", () => showMethod(i));
    find("#method-list").append(button);
  });
  showMethod(0);
}

function drawCompilations() {
  const mostRows = 200;
  const c = page.compilations;
  const wanted = /** @type {HTMLInputElement} */ (find("#compilation-search")).value.toLowerCase();
  const matches = page.names.map((name) => name.toLowerCase().includes(wanted));
  const found = [...c.at.keys()].filter((i) => matches[c.name[i]] || matches[c.note[i]]);
  find("#compilations").replaceChildren(table(["At ", "Tier ", "Method", "Note", "Bytes ", "Took "], found.slice(0, mostRows).map((i) => [
    time(c.at[i]), html("span", {}, swatch(levelColour(c.tier[i])), String(c.tier[i])), html("code", {}, page.names[c.name[i]]),
    quiet(page.names[c.note[i]]), count(c.bytes[i]), `${c.took[i].toFixed(2)} ms`,
  ])));
  find("#compilation-count").textContent = `${found.length > mostRows ? `The first ${mostRows} of ` : ""}${count(found.length)} compilations.`;
}
