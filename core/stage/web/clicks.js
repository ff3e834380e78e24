// @ts-check
// Clicks on a chart. Plotly reports them on points only, and takes any two quick ones for a double-click.

import { element } from "./element.js";
import { isOnButton, pointAt } from "./plotly_private.js";
import { pointNear } from "./pointing.js";

const DOUBLE_MS = 350; // from one release to the next press

/** @param {PointerEvent} first @param {PointerEvent} second */
export const samePlace = (first, second) =>
  Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY) <= (first.pointerType === "touch" ? 12 : 4);

/**
 * A double-click resets the zoom and does nothing else, so a click waits a moment, with a mark, to see if it is one.
 * @param {import("./panel.js").Panel} panel @param {import("./stage.js").Session | null} session
 */
export function listenForClicks(panel, session) {
  /** @type {{ up: PointerEvent, drop: () => void } | null} */
  let last = null;

  const click = (/** @type {PointerEvent} */ up, /** @type {number[]} */ value) => {
    const edit = panel.spec.click;
    if (!edit || !session) return () => {};
    session.finishDrafts();
    const box = panel.chart.getBoundingClientRect();
    const mark = element("i", { className: "ll-click" });
    mark.style.translate = `${up.clientX - box.left}px ${up.clientY - box.top}px`;
    mark.onanimationend = () => mark.remove();
    panel.chart.append(mark);
    const drop = () => {
      clearTimeout(timer);
      session.drafts.delete(finish);
    };
    const finish = () => {
      drop();
      session.send({ ...edit, value });
    };
    const timer = setTimeout(finish, DOUBLE_MS);
    session.drafts.add(finish);
    return drop;
  };

  panel.chart.addEventListener("pointerdown", (down) => {
    const point = pointAt(panel.plot, down);
    if (!point || down.button || isOnButton(down)) return;
    const meant = (panel.spec.drags && pointNear(panel, down)?.place) || point;
    const double = last && down.timeStamp - last.up.timeStamp < DOUBLE_MS && samePlace(down, last.up);
    if (double) last?.drop();
    const listening = new AbortController();
    let still = true;
    const moved = (/** @type {PointerEvent} */ event) => (still &&= samePlace(down, event));
    const released = (/** @type {PointerEvent} */ up) => {
      listening.abort();
      still &&= up.type === "pointerup" && samePlace(down, up);
      if (still && up.pointerType !== "mouse" && !panel.spec.click) panel.pointing?.point(up);
      last = still && !double ? { up, drop: click(up, meant) } : null;
      if (still && double) panel.resetZoom();
    };
    addEventListener("pointermove", moved, { capture: true, signal: listening.signal });
    addEventListener("pointerup", released, { capture: true, signal: listening.signal });
    addEventListener("pointercancel", released, { capture: true, signal: listening.signal });
  });
}
