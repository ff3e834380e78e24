// @ts-check
// A stage is a set of charts whose frames Python has already computed. It only looks them up and draws them.

import { element } from "./element.js";
import { house } from "./homes.js";
import { Hand } from "./hand.js";
import { Panel } from "./panel.js";
import { inflate, themeOf, unpack } from "./payload.js";
import { liveText, sharedKey } from "./readouts.js";
import { Slider } from "./slider.js";

/** An offline page has none. @typedef {import("../../../ui/session/web/session.js").Session} Session */

const REST_MS = 300;

// Read before the address is first written. A link or a reload brings settings, and then nothing plays by itself.
let isFirstVisit = !location.search;

export class Stage {
  /** @param {Session | null} session */
  constructor(session) {
    this.session = session;
    this.controls = element("div", { className: "ll-controls" });
    this.grid = element("div");
    this.key = element("div", { className: "ll-shared-key" });
    this.footer = element("p", { className: "ll-footer" });
    this.root = element("div", { className: "ll-stage" }, this.controls, this.grid, this.key, this.footer);
    /** @type {Map<string, Panel>} */
    this.panels = new Map();
    /** @type {Slider[]} */
    this.sliders = [];
    /** @type {import("./readouts.js").Update[]} */
    this.updates = [];
    /** The server's stage, and the one on screen. They differ while something is held. @type {any} */
    this.own = this.spec = null;
    /** The frame, while the ladder of rates is on screen. @type {number | null} */
    this.rung = null;
    this.latest = 0;
    this.restTimer = 0;
    this.hand = session && new Hand(this, session);
    session?.listeners.add((number) => this.follow(number));
    /** The server's stage before its colours were filled in. @type {ArrayBuffer | null} */
    this.inflated = null;
    addEventListener("beforeprint", () => this.drawForPaper(true));
    addEventListener("afterprint", () => this.drawForPaper(false));
  }

  /** At once, since a browser prints without waiting for observers or timers. @param {boolean} printing */
  drawForPaper(printing) {
    this.root.classList.toggle("ll-printing", printing);
    if (!this.root.isConnected || !this.inflated) return;
    this.display((this.own = unpack(this.inflated, themeOf(this.root))));
    this.panels.forEach((panel) => panel.settle());
  }

  /** With several sliders, frames run through the last one fastest. */
  get frame() {
    return this.rung ?? this.sliders.reduce((frame, slider) => frame * slider.spec.values.length + slider.index, 0);
  }

  /** @param {any} spec */
  load(spec) {
    const sameSubject = this.own?.subject === spec.subject;
    const waits = sameSubject && this.hand?.isAhead && this.spec !== this.own;
    if (this.sliders[0]?.byItself && spec.stamp !== this.own.stamp) this.toEnd(); // to show what the change did
    this.own = spec;
    if (!waits) this.display(spec);
    this.hand?.loaded(sameSubject);
    this.hand?.finish();
    const mayMove = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (spec.autoplay && isFirstVisit && mayMove) this.sliders[0].playByItself();
    if (spec.autoplay) isFirstVisit = false;
  }

  /** A sketch is painted without Plotly where it can be. @param {any} spec @param {boolean} sketch */
  display(spec, sketch = false) {
    const sameSubject = this.spec?.subject === spec.subject;
    this.rung = null;
    this.describe(spec);
    this.loadSliders(sameSubject);
    this.show((panel) => panel.draw(this.frame, sketch));
  }

  /** The epoch's slider stays as it is. @param {any} ladder @param {number} rung */
  displayRung(ladder, rung) {
    if (this.spec === ladder && this.rung === rung) return;
    this.rung = rung;
    if (this.spec === ladder) return this.moved();
    this.describe(ladder);
    this.show((panel) => panel.draw(this.frame));
  }

  /** @param {any} spec */
  describe(spec) {
    this.spec = spec;
    this.updates = [];
    const old = this.panels;
    this.panels = new Map(spec.panels.map((/** @type {any} */ { name }) => [name, old.get(name) ?? new Panel(this)]));
    for (const [name, panel] of old) if (!this.panels.has(name)) panel.plotly.purge(panel.plot);
    for (const panel of spec.panels) this.panels.get(panel.name)?.describe(panel, this.updates);
    if (String([...old.keys()]) !== String([...this.panels.keys()]))
      this.grid.replaceChildren(...[...this.panels.values()].map((panel) => panel.root));
    if (spec.rows !== null) this.root.dataset.rows = spec.rows;
    this.grid.className = `ll-grid ll-${spec.grid}`;
    this.key.replaceChildren(...sharedKey(spec.key));
    this.footer.replaceChildren(...liveText(spec.footer, this.updates));
  }

  toEnd() {
    const [slider] = this.sliders;
    if (slider && (slider.playing || !slider.atEnd)) slider.pauseAt(Infinity);
  }

  /** @param {boolean} sameSubject */
  loadSliders(sameSubject) {
    const specs = /** @type {any[]} */ (this.spec.sliders);
    const kept = String(specs.map(({ label }) => label)) === String(this.sliders.map(({ spec }) => spec.label));
    if (!kept) {
      this.sliders.forEach((slider) => slider.pause());
      this.sliders = specs.map((spec) => new Slider(spec, () => this.slid(), this.session));
      this.controls.replaceChildren(...this.sliders.map((slider) => slider.root));
    }
    this.sliders.forEach((slider, place) => slider.load(specs[place], this.spec.scope, kept && sameSubject));
  }

  /** Back may move a slider and change nothing else, and then no new stage is sent. @param {number} acknowledged */
  follow(acknowledged) {
    if (!this.root.isConnected) return;
    const [frame, playing] = [this.frame, this.sliders.some((slider) => slider.playing)];
    this.sliders.forEach((slider) => slider.follow(acknowledged));
    if (frame !== this.frame || playing) this.moved();
  }

  /** The ladder has no epochs but the last. */
  slid() {
    if (this.rung !== null && !this.sliders[0].atEnd) this.display(this.own);
    else this.moved();
  }

  moved() {
    this.show((panel) => panel.move(this.frame));
  }

  /** @param {(panel: Panel) => void} draw */
  show(draw) {
    for (const update of this.updates) update(this.frame);
    this.panels.forEach(draw);
    if (this.sliders[0]?.spec.label === "Epoch") this.root.dataset.epoch = `${this.sliders[0].value}`;
    else delete this.root.dataset.epoch;
    clearTimeout(this.restTimer);
    if (this.sliders.length && !this.sliders.some((slider) => slider.playing))
      this.restTimer = window.setTimeout(() => this.rest(), REST_MS);
    else if (!this.sliders.length) this.rest();
  }

  rest() {
    if (this.hand?.held) this.restTimer = window.setTimeout(() => this.rest(), REST_MS);
    else if (this.root.isConnected) this.panels.forEach((panel) => panel.rest());
  }
}

/** Kept by name, so that zoom and playback outlive Streamlit's redrawing of the page. @type {Map<string, Stage>} */
const stages = new Map();

/**
 * @param {HTMLElement} parent @param {Uint8Array<ArrayBuffer>} packed @param {Session | null} session
 * @param {(with3d: boolean) => Promise<void>} [fetchPlotly] an offline page has it already
 */
export async function mountStage(parent, packed, session, fetchPlotly) {
  const arrived = performance.now();
  const inflated = await inflate(packed);
  const spec = unpack(inflated, themeOf(parent));
  await fetchPlotly?.(spec.panels.some((/** @type {any} */ panel) => panel.layout.scene));
  const stage = stages.get(spec.name) ?? new Stage(session);
  stages.set(spec.name, stage);
  if (arrived < stage.latest || !parent.isConnected) return undefined;
  stage.latest = arrived;
  // A preview of a long run borrows the stage where it stands.
  const leave = spec.preview && stage.root.isConnected ? undefined : house(stage.root, parent);
  stage.inflated = inflated;
  stage.load(spec);
  stage.root.dataset.drawn = spec.stamp;
  return leave;
}
