// @ts-check
// The sliders that choose the frame, and the player's buttons.

import { element } from "./element.js";
import { FORMATS } from "./readouts.js";

const SPEEDS = [0.05, 0.25, 1, 4, 16]; // frames for each refresh of a 60 Hz screen

export class Slider {
  /** @param {any} spec @param {() => void} onMove @param {import("./stage.js").Session | null} session */
  constructor(spec, onMove, session) {
    this.spec = spec;
    this.onMove = onMove;
    this.session = session;
    this.scope = "";
    /** Where the work last had it. @type {number | null | undefined} */
    this.known = undefined;
    this.lastEdit = 0;
    this.unreleased = false;
    this.record = this.record.bind(this);
    this.index = spec.start;
    this.playing = 0;
    /** It was started by a first visit, so where it stands is not the user's choice. */
    this.byItself = false;
    this.input = element("input", { type: "range", min: 0, ariaLabel: spec.label });
    this.output = element("b");
    this.input.oninput = () => this.holdAt(this.input.valueAsNumber);
    this.input.onchange = () => this.release();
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
    this.root = element("div", { className: spec.speed ? "ll-slider ll-with-buttons" : "ll-slider" }, ...parts);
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

  /** @param {any} spec @param {string} scope @param {boolean} sameSubject */
  load(spec, scope, sameSubject) {
    const stays = sameSubject && (!this.atEnd || !spec.speed) ? this.value : null;
    if (!sameSubject) this.pause();
    this.spec = spec;
    this.scope = scope;
    this.input.max = `${spec.values.length - 1}`;
    this.standAt(stays);
    this.follow(this.session?.tab.number ?? 0);
  }

  /** Goes where the work has it, unless the user has moved it since. @param {number} acknowledged */
  follow(acknowledged) {
    const { edit, param } = this.spec;
    if (edit && !param && !this.unreleased && this.lastEdit <= acknowledged) this.standAt(null);
    const position = param ? this.session?.position(param, this.scope) : undefined;
    if (position === undefined) return;
    if (position !== (this.known ?? null)) this.pause(); // Back, or a link
    this.known = position;
    if (!this.playing) this.standAt(position);
  }

  /** Puts where it stands into the work. While it plays, that is a draft. */
  record() {
    const { edit, param, start } = this.spec;
    if (!param || !this.session) return;
    const position = this.index === start ? null : this.value;
    if (position === (this.known ?? null)) return;
    this.known = position;
    this.session.slide({ ...edit, value: this.known }, param, this.scope);
  }

  /** @param {number | null} value null for the spec's own start */
  standAt(value) {
    const { start, values } = this.spec;
    const found = value === null ? start : values.findIndex((/** @type {number} */ v) => v >= value);
    this.show(found < 0 ? Infinity : found);
  }

  /** @param {number} index */
  show(index) {
    this.index = Math.max(0, Math.min(index, this.spec.values.length - 1));
    this.input.value = `${this.index}`;
    this.input.ariaValueText = this.output.textContent = FORMATS[this.spec.format](this.value);
  }

  /** @param {number} index */
  holdAt(index) {
    this.unreleased = true;
    this.pauseAt(index);
  }

  release(hasMoved = true) {
    const { edit, param } = this.spec;
    this.unreleased = false;
    if (hasMoved && this.session && edit && !param) this.lastEdit = this.session.send({ ...edit, value: this.value });
  }

  /** @param {number} index */
  pauseAt(index) {
    this.pause();
    this.show(index);
    this.record();
    this.onMove();
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    this.byItself = false;
    this.session?.drafts.delete(this.record);
    this.play.textContent = "Play";
  }

  playByItself() {
    this.toggle();
    this.byItself = true;
    this.onMove();
  }

  toggle() {
    if (this.playing) return this.pauseAt(this.index);
    if (this.atEnd) this.show(0);
    this.play.textContent = "Pause";
    let [owed, before] = [0, performance.now()];
    const tick = (/** @type {number} */ now) => {
      const refreshes = Math.min(Math.max(now - before, 0) * 0.06, 4);
      const pace = Number(this.speed.value) * (this.spec.paces?.[this.index] ?? 1);
      owed += pace * (refreshes > 0.8 ? Math.round(refreshes) : refreshes);
      before = now;
      this.show(this.index + Math.floor(owed));
      owed %= 1;
      if (!this.root.isConnected) return this.byItself ? this.pauseAt(Infinity) : this.pause();
      if (this.atEnd) return this.pauseAt(this.index);
      if (!this.byItself) this.session?.drafts.add(this.record);
      this.playing = requestAnimationFrame(tick);
      this.onMove();
    };
    this.playing = requestAnimationFrame(tick);
  }
}
