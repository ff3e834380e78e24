// @ts-check
// Words and numbers that follow the frame. Everything is set as text, never as HTML.

import { element } from "./element.js";
import { inFrame } from "./frames.js";

/** @typedef {(frame: number) => void} Update */

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
function short(/** @type {number} */ value) {
  if (Math.abs(value) >= 1e6 || (value && Math.abs(value) < 1e-4)) return value.toExponential(2);
  // A threshold just under 1 must not read as 1.
  const digits = 0.999 < value && value < 1 ? 1 - Math.floor(Math.log10(1 - value)) : 4;
  return String(+value.toPrecision(digits));
}

/** @type {Record<string, (value: number) => string>} */
export const FORMATS = {
  whole: (value) => WHOLE.format(value),
  percent: (value) => `${(100 * value).toFixed(1)}%`,
  fine: (value) => `${(100 * value).toFixed(2)}%`,
  fixed: (value) => (Math.abs(value) < 1e4 ? value.toFixed(3) : value.toExponential(2)),
  cents: (value) => value.toFixed(2),
  short,
  term: (value) => `${value < 0 ? "−" : "+"} ${short(Math.abs(value))}`,
};

/** @param {any[]} parts strings, and values by frame @param {Update[]} updates */
export function liveText(parts, updates) {
  return parts.map((part) => {
    if (typeof part === "string") return part;
    const text = document.createTextNode("");
    updates.push((frame) => {
      const value = inFrame(/** @type {ArrayLike<number>} */ (part.values), frame);
      text.data = part.words ? part.words[value] : Number.isNaN(value) ? part.absent : FORMATS[part.format](value);
    });
    return part.words ? text : element("b", {}, text);
  });
}

/** The first row and the first column are headings. @param {any[][][]} rows @param {Update[]} updates */
export function liveTable(rows, updates) {
  const cell = (/** @type {any[]} */ parts, /** @type {boolean} */ heading) =>
    element(heading && parts.length ? "th" : "td", {}, ...liveText(parts, updates));
  const lines = rows.map((row, r) => element("tr", {}, ...row.map((parts, c) => cell(parts, !r || !c))));
  return element("table", { className: "ll-table" }, element("tbody", {}, ...lines));
}

/** A key in HTML wraps on a phone, can hold live figures, and costs Plotly no time. @param {any[]} traces @param {Update[]} updates */
export function legend(traces, updates) {
  return traces
    .filter((trace) => trace.showlegend && !trace.meta?.label && !trace.meta?.unlisted)
    .map(({ name, marker, line, meta }) => {
      const shape = marker?.symbol ?? (marker || !line.width ? "area" : line.dash);
      const swatch = element("i", { className: `ll-key ll-${shape}` });
      swatch.style.color = marker?.color ?? line.color;
      return element("span", {}, swatch, ...liveText(meta?.key ?? [name], updates));
    });
}

/** @param {[colour: string, name: string][]} lines */
export function sharedKey(lines) {
  return lines.map(([colour, name]) => {
    const swatch = element("i", { className: "ll-key ll-solid" });
    swatch.style.color = colour;
    return element("span", { title: name }, swatch, name);
  });
}
