// @ts-check
// Clicks on a chart. Plotly reports them on points only, and takes any two quick ones for a double-click.

import { element } from "../../web/element.js";
import { pointAt } from "./plotly_private.js";

const DOUBLE_MS = 350; // from one release to the next press

/** @param {PointerEvent} first @param {PointerEvent} second */
const samePlace = (first, second) =>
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
    if (!point || down.button) return;
    const double = last && down.timeStamp - last.up.timeStamp < DOUBLE_MS && samePlace(down, last.up);
    if (double) last?.drop();
    const listening = new AbortController();
    const released = (/** @type {PointerEvent} */ up) => {
      listening.abort();
      const still = up.type === "pointerup" && samePlace(down, up);
      last = still && !double ? { up, drop: click(up, point) } : null;
      if (still && double) panel.resetZoom();
    };
    addEventListener("pointerup", released, { capture: true, signal: listening.signal });
    addEventListener("pointercancel", released, { capture: true, signal: listening.signal });
  });
}
