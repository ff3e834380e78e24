// @ts-check
// Controls that hold a number, a date, a name or some lines. Python reads the text, so that a refusal can say why.

import { element } from "../../../core/stage/web/element.js";
import { Control, onLeaving } from "./control.js";

/** @typedef {import("./control.js").Session} Session */

export class TextField extends Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    const [type, hasLines] = [["number", "dial"].includes(spec.kind) ? "text" : spec.kind, spec.kind === "lines"];
    this.input = /** @type {HTMLInputElement} */ (
      hasLines ? element("textarea") : element("input", { type, autocomplete: "off" })
    );
    if (spec.most) this.input.maxLength = spec.most;
    if (spec.kind === "datetime-local") this.input.step = "1";
    this.box = element("div", { className: "ll-box" }, this.input);
    this.problem = element("p", { className: "ll-problem", role: "alert" });
    this.root.append(this.heading(this.input), this.box, this.problem);
    this.isDraft = false;
    this.finish = () => {
      if (!this.isDraft) return;
      this.isDraft = false;
      session.drafts.delete(this.finish);
      this.send({ value: this.input.value });
    };
    this.input.oninput = () => {
      this.isDraft = true;
      session.drafts.add(this.finish);
    };
    this.input.addEventListener("keydown", (event) => event.key === "Enter" && this.finish());
    if (spec.kind.startsWith("date")) this.input.onchange = this.finish;
    onLeaving(this.input, this.finish);
  }

  describe() {
    this.input.placeholder = this.spec.placeholder ?? "";
    this.problem.textContent = this.spec.problem ?? "";
    this.input.ariaInvalid = `${Boolean(this.spec.problem)}`;
  }

  /** @param {string} text */
  show(text) {
    const { input } = this;
    if (this.isDraft || input.value === text) return;
    const selected = document.activeElement === input && input.selectionStart !== input.selectionEnd;
    input.value = text;
    if (selected) input.select(); // the user is about to type over it
  }
}

export class NumberField extends TextField {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    Object.assign(this.input, { role: "spinbutton", inputMode: spec.low >= 0 ? "decimal" : "text" });
    const stepper = (/** @type {number} */ way, /** @type {string} */ sign, /** @type {string} */ verb) =>
      element("button", { tabIndex: -1, ariaLabel: `${verb} ${spec.label}`, onclick: () => this.step(way) }, sign);
    if (spec.step) this.box.append(stepper(-1, "−", "Decrease"), stepper(1, "+", "Increase"));
    this.input.addEventListener("keydown", (event) => {
      if (!spec.step || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      this.step(event.key === "ArrowUp" ? 1 : -1);
    });
  }

  /** A setting steps from wherever the server has it by then. Any other number steps from its box. @param {number} way */
  step(way) {
    this.finish();
    const { step, stepping, low = -Infinity, high = Infinity } = this.spec;
    const next = +(Number(this.input.value) + way * step).toPrecision(12);
    if (stepping) this.send({ value: way * step }, stepping);
    else if (!Number.isNaN(next)) this.send({ value: `${next}` });
    if (next >= low && next <= high) this.show(`${next}`);
  }

  /** @param {string} text */
  show(text) {
    super.show(text);
    this.input.ariaValueNow = !text || Number.isNaN(Number(text)) ? null : text;
  }
}

export class Range extends Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.input = element("input", { type: "range", min: 0 });
    this.output = element("output", { ariaHidden: "true" });
    this.root.append(this.heading(this.input), this.input, this.output);
    /** They change only with the value, so that the scale never moves under the hand. @type {any[]} */
    this.options = [];
    this.dragging = false;
    this.input.onpointerdown = () => (this.dragging = true);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.dragging = false), true);
    this.input.oninput = () => this.label();
    this.input.onchange = () => this.send({ value: this.options[this.input.valueAsNumber][0] });
  }

  /** @param {number} value */
  show(value) {
    if (this.dragging) return;
    this.options = this.spec.options;
    this.input.max = `${this.options.length - 1}`;
    this.input.value = `${this.options.findIndex(([option]) => option === value)}`;
    this.label();
  }

  label() {
    this.input.ariaValueText = this.output.textContent = this.options[this.input.valueAsNumber][1];
  }
}
