// @ts-check
// One chart. Plotly draws it at rest, so hover, zoom and PNG export are right. Canvases draw it in motion.

import { element } from "./element.js";
import { listenForClicks } from "./clicks.js";
import { listenForDrags } from "./drags.js";
import { Echoes } from "./echoes.js";
import { traceAt } from "./frames.js";
import { EndLabels } from "./labels.js";
import { paintTrace } from "./paint.js";
import { leaveSwipesToThePage, plotArea } from "./plotly_private.js";
import { Pointing } from "./pointing.js";
import { legend, liveTable, liveText } from "./readouts.js";
import { listenForScrubs } from "./scrubs.js";

const NARROW = 420; // pixels

export class Panel {
  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    const { session } = (this.stage = stage);
    /** A chart stays with the copy that first drew it, though one with 3D may be fetched later. */
    this.plotly = /** @type {any} */ (window).Plotly;
    this.labels = new EndLabels();
    this.head = element("figcaption");
    this.plot = /** @type {any} */ (element("div", { className: "ll-plot" }));
    this.echoes = new Echoes(this.plot);
    this.under = element("canvas", { ariaHidden: "true" });
    this.over = element("canvas", { ariaHidden: "true" });
    this.chart = element("div", { className: "ll-chart" }, this.under, this.plot, this.over, this.labels.root);
    this.chart.append(this.echoes.root);
    this.foot = element("div", { className: "ll-foot" });
    this.root = element("figure", {}, this.head, this.chart, this.foot);
    /** @type {any} */
    this.spec = null;
    /** @type {Record<string, number[]>} */
    this.zoom = {};
    this.frame = 0;
    this.drawn = this.drawnLayout = "";
    this.drawnSize = [0, 0];
    this.config = this.configure();
    this.isSketch = false;
    this.pointing = session && new Pointing(this, session);
    listenForClicks(this, session);
    listenForScrubs(this);
    if (session) listenForDrags(this, session);
    leaveSwipesToThePage(this.chart, () => Boolean(this.spec.layout.scene));
    new ResizeObserver(() => this.size().some((now, i) => now !== this.drawnSize[i]) && this.settle()).observe(
      this.chart,
    );
  }

  size() {
    return [this.chart.clientWidth, this.chart.clientHeight];
  }

  /** @param {any} spec @param {import("./readouts.js").Update[]} updates */
  describe(spec, updates) {
    if (spec.zoomKey !== this.spec?.zoomKey) this.zoom = {};
    this.spec = spec;
    this.root.dataset.panel = spec.name;
    this.root.classList.toggle("ll-clickable", Boolean(spec.click));
    this.root.classList.toggle("ll-scrubbed", Boolean(spec.scrubs));
    this.chart.hidden = Boolean(spec.table);
    this.chart.style.minHeight = spec.height ? `${spec.height}px` : "";
    this.labels.describe(spec, updates);
    this.pointing?.forget();
    const keys = legend([...spec.data, ...spec.overlays], updates);
    this.head.replaceChildren(element("strong", {}, spec.title), ...keys);
    this.foot.replaceChildren(
      ...(spec.table ? [liveTable(spec.table, updates)] : []),
      ...liveText(spec.caption, updates),
    );
  }

  /**
   * Shows new data as quickly as can be: if only moving traces changed, Plotly can wait.
   * For a sketch it waits unless the axes changed. @param {number} frame @param {boolean} sketch
   */
  draw(frame, sketch = false) {
    this.frame = frame;
    const { layout, data } = this.spec;
    const canPaint = data.every((/** @type {any} */ trace) => ["scatter", "heatmap"].includes(trace.type));
    this.isSketch = sketch && canPaint && this.drawnLayout === JSON.stringify([layout, this.size()]);
    if (!this.isSketch && (layout.scene || this.drawn !== this.signature())) this.settle();
    else this.move(frame);
  }

  signature() {
    const still = this.spec.data.filter((/** @type {any} */ trace) => !trace.meta?.live);
    return JSON.stringify([still, this.spec.layout, this.size()], (key, value) =>
      key === "meta" ? 0 : ArrayBuffer.isView(value) ? String(value) : value,
    );
  }

  /** @param {number} frame */
  move(frame) {
    this.frame = frame;
    // CSS hides a flat chart's moving traces, but cannot reach into WebGL.
    if (this.spec.layout.scene && !this.root.matches(".ll-moving")) this.plotly.restyle(this.plot, { visible: false }, 0);
    const moving = this.spec.data.filter((/** @type {any} */ trace) => this.isSketch || trace.meta?.live);
    this.root.classList.toggle("ll-moving", moving.length > 0);
    this.root.classList.toggle("ll-sketch", this.isSketch);
    this.paint(moving);
  }

  /** Hands the moving traces back to Plotly. */
  rest() {
    if (this.root.matches(".ll-moving")) this.settle();
  }

  settle() {
    const [width, height] = (this.drawnSize = this.size());
    if (!width || !height || !this.spec) return;
    const layout = {
      ...structuredClone(this.spec.layout),
      width,
      height,
      ...(this.spec.explains && { hovermode: false }),
      ...((this.spec.drags || this.spec.scrubs) && { dragmode: false }),
      uirevision: this.spec.layout.scene && this.spec.zoomKey,
    };
    // The camera's view is fixed in height, so a narrow chart would cut off the axes' titles.
    if (layout.scene && width < NARROW) for (const side of ["x", "y", "z"]) layout.scene.camera.eye[side] *= 1.3;
    for (const [axis, range] of Object.entries(this.zoom)) if (layout[axis]) layout[axis].range = [...range];
    const data = this.spec.data.map((/** @type {any} */ trace, /** @type {number} */ place) => ({
      ...traceAt(trace, this.frame),
      meta: undefined,
      uid: `${trace.meta?.live ? "live" : "still"}${place}`,
    }));
    const first = !this.plot.on;
    this.plotly.react(this.plot, data, layout, this.config);
    if (first) this.plot.on("plotly_relayout", (/** @type {any} */ change) => this.zoomed(change));
    this.drawn = this.signature();
    this.drawnLayout = JSON.stringify([this.spec.layout, this.drawnSize]);
    this.isSketch = false;
    this.root.classList.remove("ll-moving", "ll-sketch");
    this.paint([]);
  }

  /** @param {any[]} moving */
  paint(moving) {
    const area = plotArea(this.plot);
    const traces = area ? [...moving, ...this.spec.overlays].map((trace) => traceAt(trace, this.frame)) : [];
    for (const canvas of [this.under, this.over]) {
      const own = traces.filter((trace) => (trace.type === "heatmap") === (canvas === this.under));
      const pen = canvas.getContext("2d");
      canvas.hidden = !own.length;
      if (!pen || !own.length) continue;
      const { left, top, width, height } = area;
      const place = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
      if (canvas.dataset.place !== place) {
        canvas.style.cssText = canvas.dataset.place = place;
        [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
        pen.scale(devicePixelRatio, devicePixelRatio);
      }
      pen.clearRect(0, 0, width, height);
      for (const trace of own) paintTrace(pen, trace, area);
    }
    if (area?.y) this.labels.place(area, this.frame);
    if (this.pointing?.event) this.pointing.refresh();
  }

  /** Plotly forgets a zoom when the default range changes, as it does with every run. @param {any} change */
  zoomed(change) {
    for (const axis of ["xaxis", "yaxis"]) {
      if (Object.keys(change).some((key) => key.startsWith(`${axis}.range`)))
        this.zoom[axis] = [...this.plot.layout[axis].range];
    }
    this.paint([]);
  }

  resetZoom() {
    this.zoom = {};
    this.settle();
  }

  /** @returns {any} */
  configure() {
    const { camera, home } = this.plotly.Icons;
    const save = () => {
      const title = { text: this.spec.title.replaceAll("&", "&amp;").replaceAll("<", "&lt;") };
      // The picture cannot use the page's font, and Plotly must measure its legend in the one that it does use.
      const font = { ...this.plot.layout.font, family: "sans-serif" };
      const legend = { orientation: "h", x: 0, y: -0.12, yanchor: "top" };
      const layout = { ...this.plot.layout, title, font, legend, showlegend: true, margin: { t: 50 } };
      this.plotly.downloadImage(
        { data: this.plot.data, layout },
        { filename: this.spec.name, width: 1000, height: 620, scale: 2 },
      );
    };
    const buttons = [
      { name: "Reset zoom", icon: home, click: () => this.resetZoom() },
      { name: "Download as PNG", icon: camera, click: save },
    ];
    return { displaylogo: false, doubleClick: false, showTips: false, scrollZoom: false, modeBarButtons: [buttons] };
  }
}
