// @ts-check
// The sliders that choose the frame, and the player's buttons.

import { element, FORMATS } from "./readouts.js";

const SPEEDS = [0.05, 0.25, 1, 4, 16]; // frames for each refresh of a 60 Hz screen

export class Slider {
  /** @param {any} spec @param {() => void} onMove @param {(value: number) => void} onRelease */
  constructor(spec, onMove, onRelease) {
    this.spec = spec;
    this.onMove = onMove;
    this.index = spec.start;
    this.playing = 0;
    this.input = element("input", { type: "range", min: 0, ariaLabel: spec.label });
    this.output = element("b");
    this.input.oninput = () => this.pauseAt(this.input.valueAsNumber);
    /** Values sent to Python that have not come back yet. @type {number[]} */
    this.unanswered = [];
    this.input.onchange = () => {
      if (!spec.reports) return;
      this.unanswered.push(this.value);
      onRelease(this.value);
    };
    this.play = element("button", { className: "ll-play", onclick: () => this.toggle() }, "Play");
    this.speed = element(
      "select",
      { ariaLabel: "Speed" },
      ...SPEEDS.map((s) => new Option(`${s}×`, `${s}`, s === spec.speed, s === spec.speed)),
    );
    const step = (/** @type {number} */ by, /** @type {string} */ name, /** @type {string} */ sign) =>
      element("button", { ariaLabel: name, title: name, onclick: () => this.pauseAt(this.index + by) }, sign);
    const track = [element("span", { className: "ll-value" }, `${spec.label} `, this.output), this.input];
    const parts = spec.speed
      ? [this.play, step(-1, "Step back", "‹"), step(1, "Step forward", "›"), ...track, this.speed]
      : track;
    this.root = element("div", { className: "ll-slider" }, ...parts);
    this.input.onkeydown = (event) => {
      if (event.key !== " " || !spec.speed) return;
      event.preventDefault();
      this.toggle();
    };
  }

  /** @returns {number} */
  get value() {
    return this.spec.values[this.index];
  }

  get atEnd() {
    return this.index === this.spec.values.length - 1;
  }

  /** @param {any} spec @param {number | null} value where to stand; null for the spec's own start */
  load(spec, value) {
    const standing = this.value;
    this.spec = spec;
    this.input.max = `${spec.values.length - 1}`;
    // An answer to an earlier release must not pull the slider back from where it has gone since.
    const answered = this.unanswered.indexOf(spec.values[spec.start]);
    if (answered >= 0) value = standing;
    this.unanswered = answered < 0 ? [] : this.unanswered.slice(answered + 1);
    const found = value === null ? spec.start : spec.values.findIndex((/** @type {number} */ v) => v >= value);
    this.show(found < 0 ? Infinity : found);
  }

  /** @param {number} index */
  show(index) {
    this.index = Math.max(0, Math.min(index, this.spec.values.length - 1));
    this.input.value = `${this.index}`;
    this.input.ariaValueText = this.output.textContent = FORMATS[this.spec.format](this.value);
  }

  /** @param {number} index */
  pauseAt(index) {
    this.pause();
    this.show(index);
    this.onMove();
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    this.play.textContent = "Play";
  }

  toggle() {
    if (this.playing) return this.pauseAt(this.index);
    if (this.atEnd) this.show(0);
    this.play.textContent = "Pause";
    let [owed, before] = [0, performance.now()];
    const tick = (/** @type {number} */ now) => {
      const refreshes = Math.min(Math.max(now - before, 0) * 0.06, 4);
      owed += Number(this.speed.value) * (refreshes > 0.8 ? Math.round(refreshes) : refreshes);
      before = now;
      this.show(this.index + Math.floor(owed));
      owed %= 1;
      if (this.atEnd || !this.root.isConnected) this.pause();
      else this.playing = requestAnimationFrame(tick);
      this.onMove();
    };
    this.playing = requestAnimationFrame(tick);
  }
}
