// @ts-check
// Pointing at a row, or at any place on the map, shows its probability as Python works it out.

import { element } from "./element.js";
import { traceAt } from "./frames.js";
import { glimpse, Turns } from "./glimpses.js";
import { plotArea, pointAt } from "./plotly_private.js";

/** @typedef {import("./panel.js").Panel} Panel */

/** In pixels. @param {PointerEvent} event */
export const reachOf = (event) => (event.pointerType === "mouse" ? 9 : 24);

/**
 * The data's point nearest the pointer, if one is within reach.
 * @param {Panel} panel @param {PointerEvent} event @returns {{ row: number, place: number[] } | undefined}
 */
export function pointNear(panel, event) {
  const trace = panel.spec.data.find((/** @type {any} */ { meta }) => meta?.rows);
  const [area, place] = [plotArea(panel.plot), pointAt(panel.plot, event)];
  if (!trace || !place) return undefined;
  const { x, y } = traceAt(trace, panel.frame);
  const [left, top] = [area.x(place[0]), area.y(place[1])];
  let [nearest, least] = [-1, reachOf(event)];
  for (let at = 0; at < x.length; at++) {
    const distance = Math.hypot(area.x(x[at]) - left, area.y(y[at]) - top);
    if (distance <= least) [nearest, least] = [at, distance];
  }
  return nearest < 0 ? undefined : { row: trace.meta.rows[nearest], place: [x[nearest], y[nearest]] };
}

export class Pointing {
  /** @param {Panel} panel @param {import("./stage.js").Session} session */
  constructor(panel, session) {
    this.panel = panel;
    this.session = session;
    this.card = element("div", { className: "ll-card", hidden: true });
    this.ring = element("i", { className: "ll-ring", hidden: true });
    this.turns = new Turns();
    /** Where the pointer rests. @type {PointerEvent | null} */
    this.event = null;
    this.asked = "";
    panel.chart.append(this.ring);
    panel.root.append(this.card);
    panel.chart.addEventListener("pointermove", (event) => event.pointerType === "mouse" && this.point(event.buttons ? null : event));
    panel.chart.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.point(null));
    addEventListener("pointerdown", (event) => event.pointerType !== "mouse" && this.point(null), true);
  }

  /** @param {PointerEvent | null} event */
  point(event) {
    this.event = event;
    this.refresh();
  }

  /** The run has changed, so the same question has another answer. */
  forget() {
    this.asked = "";
  }

  refresh() {
    const { panel, event } = this;
    const isOwnRun = panel.stage.spec === panel.stage.own;
    const free = event && panel.spec.explains && isOwnRun ? pointAt(panel.plot, event) : undefined;
    const point = event && free && pointNear(panel, event);
    const place = point?.place ?? (panel.spec.explains === "anywhere" ? free : undefined);
    panel.root.classList.toggle("ll-on-point", Boolean(point));
    if (!place) {
      this.card.hidden = this.ring.hidden = true;
      return this.forget();
    }
    const area = plotArea(panel.plot);
    const [left, top] = [area.left + area.x(place[0]), area.top + area.y(place[1])];
    this.ring.hidden = !point && event?.pointerType === "mouse";
    this.ring.style.translate = `${left}px ${top}px`;
    this.card.dataset.side = top > area.top + area.height / 2 ? "top" : "bottom";
    this.ask({ type: "WorkOut", epoch: panel.stage.sliders[0].value, ...(point ? { row: point.row } : { place }) });
  }

  /** @param {object} question */
  ask(question) {
    if (this.asked === JSON.stringify(question)) return;
    this.asked = JSON.stringify(question);
    this.card.classList.add("ll-behind");
    this.turns.take(async () => {
      const answer = await glimpse(this.session, question);
      this.card.hidden = !answer || !this.asked;
      this.card.classList.toggle("ll-behind", this.asked !== JSON.stringify(question));
      if (answer) this.fill(JSON.parse(new TextDecoder().decode(answer)));
    });
  }

  /** @param {{ title: string, note: string, lines: string[][], result: string[] }} card */
  fill({ title, note, lines, result: [before, power, after] }) {
    const rows = lines.map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
    const table = element("table", {}, element("caption", {}, note), element("tbody", {}, ...rows));
    this.card.replaceChildren(element("strong", {}, title), table, element("b", {}, before, element("sup", {}, power), after));
  }
}
