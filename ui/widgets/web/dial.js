// @ts-check
// A number to type or to drag. While it is dragged it tells the stage, which may show the result before release.

import { element } from "../../../core/stage/web/element.js";
import { NumberField } from "./fields.js";

export class Dial extends NumberField {
  /** @param {any} spec @param {import("./control.js").Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.slider = element("input", { type: "range", min: 0, ariaLabel: `${spec.label} slider` });
    this.box.after(this.slider);
    /** They change only with the value, so that the scale never moves under the hand. @type {number[]} */
    this.stops = [];
    this.held = false;
    this.slider.onpointerenter = this.slider.onfocus = () => this.tell("near");
    this.slider.onpointerdown = () => {
      this.held = true;
      this.tell("near");
    };
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => this.release(), true);
    this.slider.oninput = () => {
      this.isDraft = false;
      this.slider.ariaValueText = this.input.value = `${this.stop}`;
      this.tell("moved");
    };
    this.slider.onchange = () => {
      this.send({ value: this.stop });
      this.tell("released");
    };
    if (!spec.step) this.input.addEventListener("keydown", (event) => this.stepAlong(event));
  }

  get stop() {
    return this.stops[this.slider.valueAsNumber];
  }

  /** A drag that ends where it began gives no change event. */
  release() {
    if (!this.held) return;
    this.held = false;
    setTimeout(() => {
      this.tell("released");
      this.settle(this.session.tab.number);
    });
  }

  /** @param {"near" | "moved" | "released"} phase */
  tell(phase) {
    const edit = { ...this.spec.edit, value: this.stop };
    dispatchEvent(new CustomEvent("logitlab-dial", { detail: { phase, edit } }));
  }

  /** @param {KeyboardEvent} event */
  stepAlong(event) {
    if (!["ArrowUp", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    this.finish();
    this.show(this.input.value);
    this.slider.stepUp(event.key === "ArrowUp" ? 1 : -1);
    for (const name of ["input", "change"]) this.slider.dispatchEvent(new Event(name));
  }

  /** @param {string} text */
  show(text) {
    if (this.held) return;
    super.show(text);
    const value = text && Number(text) >= 0 ? Number(text) : this.spec.inUse;
    this.stops = [...new Set([...this.spec.stops, value])].sort((a, b) => a - b);
    this.slider.max = `${this.stops.length - 1}`;
    this.slider.value = `${this.stops.indexOf(value)}`;
    this.slider.ariaValueText = `${value}`;
  }
}
