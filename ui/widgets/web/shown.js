// @ts-check
// Words and small tables that stand among controls, and so travel in the same component. They send nothing.

import { element } from "../../../core/stage/web/element.js";
import { Control } from "./control.js";

class Shown extends Control {
  drawn = "";

  describe() {
    const now = JSON.stringify(this.spec);
    if (now !== this.drawn) this.root.replaceChildren(...this.parts());
    this.drawn = now;
  }

  /** @returns {Node[]} */
  parts() {
    return [];
  }
}

/** With `bars`, a small picture comes first. */
export class Words extends Shown {
  parts() {
    const { text = "", remark = "", bars, colours } = this.spec;
    const words = element("span", {}, text, " ", element("b", {}, remark));
    if (!bars) return [words];
    const stack = (/** @type {number[]} */ heights) =>
      element(
        "span",
        {},
        ...[1, 0].map((side) => element("span", { style: `height:${heights[side]}%;background:${colours[side]}` })),
      );
    return [element("span", { className: "ll-bars", ariaHidden: "true" }, ...bars.map(stack)), words];
  }
}

/** The first line and the first column are headings. */
export class SmallTable extends Shown {
  parts() {
    /** @type {string[][]} */
    const lines = this.spec.lines;
    const [header, ...body] = lines.map((cells, row) =>
      element("tr", {}, ...cells.map((cell, place) => element(row && place ? "td" : "th", {}, cell))),
    );
    const sections = [element("caption", {}, this.spec.label), element("thead", {}, header), element("tbody", {}, ...body)];
    const region = { className: "ll-scroll", tabIndex: 0, role: "region", ariaLabel: this.spec.label };
    return [element("div", region, element("table", { className: "ll-table" }, ...sections))];
  }
}
