// @ts-check
// A stage is a set of charts whose frames Python has already computed. It only looks them up and draws them.

import { Slider } from "./controls.js";
import { Panel } from "./panel.js";
import { inflate, themeOf, unpack } from "./payload.js";
import { element, liveText } from "./readouts.js";

const REST_MS = 300;

class Stage {
  constructor() {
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
    /** @type {(name: string, value: any) => void} */
    this.report = () => {};
    /** @type {any[]} */
    this.clicks = [];
    this.latest = 0;
    this.restTimer = 0;
    this.linkedEpoch = "";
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
      spec.panels.map((/** @type {any} */ { name }) => [name, old.get(name) ?? this.newPanel(name)]),
    );
    for (const [name, panel] of old) if (!this.panels.has(name)) /** @type {any} */ (window).Plotly.purge(panel.plot);
    for (const panel of spec.panels) this.panels.get(panel.name)?.describe(panel, this.updates);
    if (String([...old.keys()]) !== String([...this.panels.keys()]))
      this.grid.replaceChildren(...[...this.panels.values()].map((panel) => panel.root));
    this.root.classList.toggle("ll-linked", spec.linked);
    this.grid.className = `ll-grid ll-${spec.grid}`;
    this.footer.replaceChildren(...liveText(spec.footer, this.updates));
    this.show((panel) => panel.draw(this.frame));
  }

  /** @param {boolean} sameSubject */
  loadSliders(sameSubject) {
    const specs = /** @type {any[]} */ (this.spec.sliders);
    const kept = String(specs.map(({ label }) => label)) === String(this.sliders.map(({ spec }) => spec.label));
    if (!kept || !sameSubject) this.sliders.forEach((slider) => slider.pause());
    if (!kept) {
      this.sliders = specs.map(
        (spec) =>
          new Slider(
            spec,
            () => this.moved(),
            (value) => this.report("release", value),
          ),
      );
      this.controls.replaceChildren(...this.sliders.map((slider) => slider.root));
    }
    const linked = new URLSearchParams(location.search).get("epoch") ?? "";
    this.sliders.forEach((slider, place) => {
      const spec = specs[place];
      const stays = kept && sameSubject && spec.start === slider.spec.start;
      const midway = kept && sameSubject && spec.speed && !slider.atEnd;
      const follows = this.spec.linked && /^\d+$/.test(linked) && (linked !== this.linkedEpoch || !sameSubject);
      slider.load(spec, follows ? Number(linked) : midway || (stays && !spec.speed) ? slider.value : null);
    });
  }

  /** @param {string} name */
  newPanel(name) {
    return new Panel((point) => {
      // Quick clicks can reach Python in one message, so each message repeats the last few.
      this.clicks = [...this.clicks.slice(-9), [Date.now(), name, ...point]];
      this.report("click", this.clicks);
    });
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
    if (!this.root.isConnected) return;
    this.panels.forEach((panel) => panel.rest());
    if (!this.spec.linked) return;
    // The epoch goes into the address from here, so that reloading and sharing keep it with no server call.
    const [address, [slider]] = [new URL(location.href), this.sliders];
    this.linkedEpoch = slider.atEnd ? "" : `${slider.value}`;
    if (slider.atEnd) address.searchParams.delete("epoch");
    else address.searchParams.set("epoch", this.linkedEpoch);
    if (address.searchParams.get("epoch") !== new URLSearchParams(location.search).get("epoch"))
      history.replaceState(history.state, "", address);
  }
}

/** Kept by name, so that zoom and playback outlive Streamlit's redrawing of the page. @type {Map<string, Stage>} */
const stages = new Map();

/** @param {HTMLElement} parent @param {Uint8Array<ArrayBuffer>} packed @param {Stage["report"]} report */
export async function mount(parent, packed, report) {
  const arrived = performance.now();
  const spec = unpack(await inflate(packed), themeOf(parent));
  const stage = stages.get(spec.name) ?? new Stage();
  stages.set(spec.name, stage);
  if (arrived < stage.latest || !parent.isConnected) return;
  stage.latest = arrived;
  // A preview of a long run borrows the stage where it stands.
  if (!spec.preview || !stage.root.isConnected) {
    if (stage.root.parentNode !== parent) parent.replaceChildren(stage.root);
    stage.report = report;
  }
  stage.load(spec);
  stage.root.dataset.drawn = spec.stamp;
}
