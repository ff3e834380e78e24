// @ts-check
// Marks where the hand has put points that the server has not drawn yet, so that a slow line never hides a stroke.

import { element } from "./element.js";
import { plotArea } from "./plotly_private.js";

/** @typedef {{ place: number[], origin?: number[], mark: HTMLElement }} Echo */

export class Echoes {
  /** @param {any} plot */
  constructor(plot) {
    this.plot = plot;
    this.root = element("div");
    /** @type {Echo[]} */
    this.all = [];
  }

  /** `origin` is where a moved point is still drawn. @param {number[]} place @param {number[]} [origin] */
  add(place, origin) {
    const echo = { place, origin, mark: element("i", { className: "ll-echo" }) };
    this.all.push(echo);
    this.root.append(echo.mark);
    this.move(echo, place);
    return echo;
  }

  /** It stops at the chart's edge, as the point will. @param {Echo} echo @param {number[]} place */
  move(echo, place) {
    const [area, { xaxis, yaxis }] = [plotArea(this.plot), this.plot.layout];
    echo.place = [xaxis, yaxis].map(({ range: [low, high] }, side) => Math.min(Math.max(place[side], low), high));
    echo.mark.style.translate = `${area.left + area.x(echo.place[0])}px ${area.top + area.y(echo.place[1])}px`;
  }

  /** The one that the pointer means: near it, or near where its point is still drawn. @param {number[]} pointed @param {number} reach in pixels */
  near(pointed, reach) {
    const { x, y } = plotArea(this.plot);
    const isNear = (/** @type {number[] | undefined} */ place) =>
      place && Math.hypot(x(place[0]) - x(pointed[0]), y(place[1]) - y(pointed[1])) <= reach;
    return this.all.findLast(({ place }) => isNear(place)) ?? this.all.findLast(({ origin }) => isNear(origin));
  }

  clear() {
    this.all = [];
    this.root.replaceChildren();
  }
}
