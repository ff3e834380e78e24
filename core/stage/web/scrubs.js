// @ts-check
// A click on a chart, or a drag across it, moves the stage's slider to the frame that lies nearest.

import { isOnButton, placeAt, pointAt } from "./plotly_private.js";

/** @param {import("./panel.js").Panel} panel */
export function listenForScrubs(panel) {
  panel.chart.addEventListener("pointerdown", (down) => {
    if (!panel.spec.scrubs || down.button || !down.isPrimary || isOnButton(down) || !pointAt(panel.plot, down)) return;
    const [slider] = panel.stage.sliders;
    const before = slider.value;
    const listening = new AbortController();
    const moved = (/** @type {PointerEvent} */ event) => {
      if (event.pointerId !== down.pointerId) return;
      const [x] = placeAt(panel.plot, event);
      const distances = Array.from(panel.spec.scrubs, (/** @type {number} */ place) => Math.abs(place - x));
      slider.holdAt(distances.indexOf(Math.min(...distances)));
    };
    const ended = (/** @type {PointerEvent} */ event) => {
      if (event.pointerId !== down.pointerId) return;
      listening.abort();
      if (event.type === "pointerup") moved(event);
      else slider.holdAt(slider.spec.values.indexOf(before)); // the finger was scrolling the page
      slider.release(slider.value !== before);
    };
    if (down.pointerType === "mouse") moved(down);
    const options = { capture: true, signal: listening.signal };
    addEventListener("pointermove", moved, options);
    addEventListener("pointerup", ended, options);
    addEventListener("pointercancel", ended, options);
  });
}
