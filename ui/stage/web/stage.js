// @ts-check
// A stage is a set of charts whose frames Python has already computed. It only looks them up and draws them.

import { element } from "../../web/element.js";
import { house } from "../../web/homes.js";
import { Panel } from "./panel.js";
import { inflate, themeOf, unpack } from "./payload.js";
import { liveText } from "./readouts.js";
import { Slider } from "./slider.js";

/** An offline page has none. @typedef {import("../../session/web/session.js").Session} Session */

const REST_MS = 300;

class Stage {
  /** @param {Session | null} session */
  constructor(session) {
    this.session = session;
    this.controls = element("div", { className: "ll-controls" });
    this.grid = element("div");
    this.footer = element("p", { className: "ll-footer" });
    this.root = element("div", { className: "ll-stage" }, this.controls, this.grid, this.footer);
    /** @type {Map<string, Panel>} */
    this.panels = new Map();
    /** @type {Slider[]} */
    this.sliders = [];
    /** @type {import("./readouts.js").Update[]} */
    this.updates = [];
    /** @type {any} */
    this.spec = null;
    this.latest = 0;
    this.restTimer = 0;
    session?.listeners.add((number) => this.follow(number));
  }

  /** With several sliders, frames run through the last one fastest. */
  get frame() {
    return this.sliders.reduce((frame, slider) => frame * slider.spec.values.length + slider.index, 0);
  }

  /** @param {any} spec */
  load(spec) {
    const sameSubject = this.spec?.subject === spec.subject;
    this.spec = spec;
    this.updates = [];
    this.loadSliders(sameSubject);
    const old = this.panels;
    this.panels = new Map(
      spec.panels.map((/** @type {any} */ { name }) => [name, old.get(name) ?? new Panel(this.session)]),
    );
    for (const [name, panel] of old) if (!this.panels.has(name)) /** @type {any} */ (window).Plotly.purge(panel.plot);
    for (const panel of spec.panels) this.panels.get(panel.name)?.describe(panel, this.updates);
    if (String([...old.keys()]) !== String([...this.panels.keys()]))
      this.grid.replaceChildren(...[...this.panels.values()].map((panel) => panel.root));
    if (spec.rows !== null) this.root.dataset.rows = spec.rows;
    this.grid.className = `ll-grid ll-${spec.grid}`;
    this.footer.replaceChildren(...liveText(spec.footer, this.updates));
    this.show((panel) => panel.draw(this.frame));
  }

  /** @param {boolean} sameSubject */
  loadSliders(sameSubject) {
    const specs = /** @type {any[]} */ (this.spec.sliders);
    const kept = String(specs.map(({ label }) => label)) === String(this.sliders.map(({ spec }) => spec.label));
    if (!kept) {
      this.sliders.forEach((slider) => slider.pause());
      this.sliders = specs.map((spec) => new Slider(spec, () => this.moved(), this.session));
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
    if (this.root.isConnected) this.panels.forEach((panel) => panel.rest());
  }
}

/** Kept by name, so that zoom and playback outlive Streamlit's redrawing of the page. @type {Map<string, Stage>} */
const stages = new Map();

/** @param {HTMLElement} parent @param {Uint8Array<ArrayBuffer>} packed @param {Session | null} session */
export async function mountStage(parent, packed, session) {
  const arrived = performance.now();
  const spec = unpack(await inflate(packed), themeOf(parent));
  if (!(/** @type {any} */ (window).Plotly))
    await new Promise((loaded) => document.getElementById("plotly")?.addEventListener("load", loaded));
  const stage = stages.get(spec.name) ?? new Stage(session);
  stages.set(spec.name, stage);
  if (arrived < stage.latest || !parent.isConnected) return undefined;
  stage.latest = arrived;
  // A preview of a long run borrows the stage where it stands.
  const leave = spec.preview && stage.root.isConnected ? undefined : house(stage.root, parent);
  stage.load(spec);
  stage.root.dataset.drawn = spec.stamp;
  return leave;
}
