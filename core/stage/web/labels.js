// @ts-check
// The words at the ends of lines. Each stands level with its line's value, or as near as the others allow.

import { element } from "./element.js";
import { inFrame } from "./frames.js";
import { liveText } from "./readouts.js";

const LINE_HEIGHT = 1.15; // as in stage.css
const GAP = 7;

export class EndLabels {
  constructor() {
    this.root = element("div", { className: "ll-ends" });
    /** @type {{ tag: HTMLElement, heights: ArrayLike<number> }[]} */
    this.labels = [];
    this.height = 0;
  }

  /** @param {any} spec @param {import("./readouts.js").Update[]} updates */
  describe({ data, layout }, updates) {
    const labelled = /** @type {any[]} */ (data).filter((trace) => trace.meta?.label);
    this.labels = labelled.map(({ line, meta }) => {
      const tag = element("span", {}, ...liveText(meta.label.words, updates));
      tag.style.color = line.color;
      return { tag, heights: meta.label.heights };
    });
    const size = layout.font.size + 1;
    this.height = 2 * LINE_HEIGHT * size + 2;
    this.root.style.fontSize = `${size}px`;
    this.root.replaceChildren(...this.labels.map(({ tag }) => tag));
  }

  /** @param {any} area @param {number} frame */
  place(area, frame) {
    const { height } = this;
    const wanted = this.labels
      .map(({ tag, heights }) => ({ tag, top: (area.y(inFrame(heights, frame)) || 0) - height / 2 }))
      .sort((a, b) => a.top - b.top);
    const tops = apart(wanted.map(({ top }) => top), height, -area.top, area.height - height + 4);
    for (const [at, { tag }] of wanted.entries())
      tag.style.translate = `${area.left + area.width + GAP}px ${area.top + tops[at]}px`;
  }
}

/** Rising places, moved until they are a step apart and within the limits. @param {number[]} places @param {number} step @param {number} low @param {number} high */
function apart(places, step, low, high) {
  const moved = [...places];
  for (let at = 1; at < moved.length; at++) {
    const overlap = Math.max(moved[at - 1] + step - moved[at], 0);
    moved[at - 1] -= overlap / 2;
    moved[at] += overlap / 2;
  }
  const last = moved.length - 1;
  return moved.map((place, at) => Math.min(Math.max(place, low + at * step), high - (last - at) * step));
}
