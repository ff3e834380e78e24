// @ts-check
// Drawing by hand: a drag from a point moves it, and one from anywhere else paints. The fit follows before release.

import { samePlace } from "./clicks.js";
import { pointNear, reachOf } from "./pointing.js";
import { isOnButton, placeAt, pointAt } from "./plotly_private.js";

const STROKE_STEP = 16; // pixels between painted points
const SPRAY = 10; // pixels by which they scatter

/** @param {import("./panel.js").Panel} panel @param {import("./stage.js").Session} session */
export function listenForDrags(panel, session) {
  const hand = /** @type {import("./hand.js").Hand} */ (panel.stage.hand);
  let holdsPoint = false;
  // A finger on a point moves it. Anywhere else, a swipe up or down scrolls the page.
  panel.chart.addEventListener("touchmove", (event) => holdsPoint && event.preventDefault(), { passive: false, capture: true });

  panel.chart.addEventListener("pointerdown", (down) => {
    if (!panel.spec.drags || down.button || !down.isPrimary || isOnButton(down) || !pointAt(panel.plot, down)) return;
    const echo = panel.echoes.near(placeAt(panel.plot, down), reachOf(down));
    const point = echo ?? pointNear(panel, down);
    /** @type {(event: PointerEvent) => object} */
    let gesture;
    const listening = new AbortController();
    /** @type {object | null} */
    let edit = null;
    holdsPoint = Boolean(point);
    const moved = (/** @type {PointerEvent} */ event) => {
      if (event.pointerId !== down.pointerId || (!edit && samePlace(down, event))) return;
      if (!edit) panel.stage.toEnd();
      if (!edit) session.finishDrafts();
      gesture ??= point ? moving(panel, point.place, echo) : painting(panel, down);
      edit = gesture(event);
      hand.tryOut(edit);
    };
    const ended = (/** @type {PointerEvent} */ event) => {
      if (event.pointerId !== down.pointerId) return;
      listening.abort();
      holdsPoint = false;
      if (edit && event.type === "pointerup") session.send(edit);
      hand.release();
    };
    const options = { capture: true, signal: listening.signal };
    addEventListener("pointermove", moved, options);
    addEventListener("pointerup", ended, options);
    addEventListener("pointercancel", ended, options);
  });
}

/** @param {import("./panel.js").Panel} panel @param {number[]} from @param {import("./echoes.js").Echo} echo */
function moving(panel, from, echo = panel.echoes.add(from, from)) {
  const { move } = panel.spec.drags;
  return (/** @type {PointerEvent} */ event) => {
    panel.echoes.move(echo, placeAt(panel.plot, event));
    return { ...move, value: [from, echo.place] };
  };
}

/** @param {import("./panel.js").Panel} panel @param {PointerEvent} down */
function painting(panel, down) {
  const { paint } = panel.spec.drags;
  /** @type {number[][]} */
  const places = [];
  let [x, y] = [down.clientX, down.clientY];
  const dab = () => {
    const [clientX, clientY] = [x, y].map((at) => at + SPRAY * (2 * Math.random() - 1));
    const place = pointAt(panel.plot, { clientX, clientY });
    if (place) places.push(panel.echoes.add(place).place);
  };
  dab();
  return (/** @type {PointerEvent} */ event) => {
    for (let far; (far = Math.hypot(event.clientX - x, event.clientY - y)) >= STROKE_STEP; dab()) {
      x += ((event.clientX - x) * STROKE_STEP) / far;
      y += ((event.clientY - y) * STROKE_STEP) / far;
    }
    return { ...paint, value: [...places] };
  };
}
