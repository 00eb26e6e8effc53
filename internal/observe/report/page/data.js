// @ts-check
"use strict";

// The page's data, and the few tools that all its parts draw with. Times are in milliseconds, and a name is an index
// of Page.names. Text enters the document only through append, so that it stays text. Go writes an empty list as null.

/**
 * @typedef {number[]} ByTier
 * @typedef {string[]} Prose plain text and names in turn
 * @typedef {{kind: string, title: Prose, detail: Prose, advice: string, time: number, measure: string, at: number, method: number}} Finding
 * @typedef {{depth: number, name: number, cpu: ByTier, inlined?: boolean}} Bar
 * @typedef {{address: number, text: string, note?: string, origin?: string, cpu?: number}} Instruction
 * @typedef {object} Method
 * @property {number} name
 * @property {string} signature
 * @property {ByTier} self
 * @property {number} total
 * @property {string} code
 * @property {{at: number, tier: number, text: string}[]} history
 * @property {{source: string, instruction: string, count: number, seen: string}[]} types
 * @property {{depth: number, name: number, source: string, inlined: boolean, verdict: string, seen?: string}[]} calls
 * @property {Instruction[]} assembly
 */
/**
 * @typedef {object} Page
 * @property {string} command
 * @property {string} jdk
 * @property {string} ending
 * @property {number} length
 * @property {number} samples
 * @property {string[]} tiers
 * @property {ByTier} cpu
 * @property {number} storedCPU
 * @property {number} warm
 * @property {string[]} names
 * @property {{at: number, cpu: ByTier}[]} curve
 * @property {Record<"at" | "took" | "name" | "tier" | "bytes" | "note", number[]>} compilations
 * @property {{at: number, name: number, cause: string, lost: number}[]} deoptimisations
 * @property {[at: number, took: number, count: number, full: number][]} collections
 * @property {[at: number, bytes: number][]} codeCache
 * @property {Bar[]} flame
 * @property {Method[]} methods
 * @property {Finding[]} findings
 * @property {number} headline
 * @property {string} profile in base 64
 */

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {Page} */
const page = JSON.parse(find("#data").textContent ?? "");
for (const holder of /** @type {Record<string, unknown>[]} */ ([page, page.compilations, ...(page.methods ?? [])])) {
  for (const key in holder) holder[key] ??= [];
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @param {number} ms */
const time = (ms) => (ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : ms >= 10 ? `${ms.toFixed(0)} ms` : ms >= 0.1 || ms === 0 ? `${ms.toFixed(1)} ms` : "< 0.1 ms");

/** @param {number} n */
const count = (n) => n.toLocaleString("en");

/** @param {number} bytes */
const size = (bytes) => (bytes >= 1 << 20 ? `${(bytes / (1 << 20)).toFixed(1)} MiB` : `${(bytes / 1024).toFixed(0)} KiB`);

/** @param {number} part @param {number} whole */
const percent = (part, whole = sum(page.cpu)) => `${((100 * part) / (whole || 1)).toFixed(part >= whole / 10 ? 0 : 1)}%`;

/** @param {number} tier */
const colour = (tier) => `var(--tier${tier})`;

/** The colour of the code that a compilation for a level of 1 to 4 gives. @param {number} level */
const levelColour = (level) => colour([0, 2, 1, 1, 3][level]);

/** @param {string} background */
const swatch = (background) => html("span", { class: "swatch", style: `background: ${background}` });

/** A background with a stripe for each tier's share. @param {ByTier} cpu */
function stripes(cpu) {
  let done = 0;
  const whole = sum(cpu) || 1;
  return `linear-gradient(to right, ${cpu.map((ms, tier) => `${colour(tier)} ${(100 * done) / whole}% ${(100 * (done += ms)) / whole}%`)})`;
}

/** @param {ByTier} cpu */
const shares = (cpu) => cpu.flatMap((ms, tier) => (ms > 0 ? [`${page.tiers[tier]} ${percent(ms, sum(cpu))}`] : [])).join(", ");

/** Leaves the packages out of the classes in a text. @param {string} text */
const short = (text) => text.replace(/(?<![\w$.])(?:[a-z_]\w*[./])+(?=[\w$]*(?:[A-Z$]|::))/g, "");

/** @param {string} text */
const shortCode = (text) => html("code", { title: text }, short(text));

/**
 * @param {string[]} headings those that end in a space are over numbers
 * @param {(Node | string)[][]} rows
 */
function table(headings, rows, kind = "") {
  /** @param {string} tag @param {(Node | string)[]} cells */
  const row = (tag, cells) => html("tr", {}, ...cells.map((cell, i) => html(tag, headings[i].endsWith(" ") ? { class: "number" } : {}, cell)));
  return html("table", { class: kind }, html("thead", {}, row("th", headings)), fill(html("tbody"), {}, rows.map((cells) => row("td", cells))));
}

/** Shows a note beside the pointer while it is over an element. @param {HTMLElement} element @param {(event: PointerEvent) => string} describe */
function explainOnHover(element, describe) {
  const tip = find("#tip");
  element.addEventListener("pointerleave", () => (tip.hidden = true));
  element.addEventListener("pointermove", (event) => {
    tip.textContent = describe(event);
    tip.hidden = tip.textContent === "";
    tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
  });
}
