// @ts-check
// A table of any length. It draws only the rows in view, and fetches them from ui/session/windows.py, which also sorts.

import { element } from "../../../core/stage/web/element.js";
import { Control } from "./control.js";

const ROWS_IN_VIEW = 14;
const MOST_WINDOWS = 30;
const ASK_AGAIN_MS = 1000;
const [NARROWEST, WIDEST] = [6, 70]; // characters

/** @typedef {{ first: number, numbers: number[], left_out: boolean[], cells: string[][] }} RowsWindow */

const withCommas = (/** @type {number} */ number) => number.toLocaleString("en-US");

export class RowsTable extends Control {
  /** @param {any} spec @param {import("./control.js").Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.head = element("tr", { ariaRowIndex: "1" });
    this.body = element("tbody");
    this.table = element("table", { ariaLabel: spec.label }, element("thead", {}, this.head), this.body);
    const length = element("div", { className: "ll-length" }, this.table);
    this.scroller = element("div", { className: "ll-rows", tabIndex: 0, role: "region", ariaLabel: spec.label }, length);
    this.status = element("span");
    this.root.append(element("p", {}, element("b", {}, `${spec.label}: `), this.status), this.scroller);
    /** The place of the top row in view. The scroll bar follows it, since a long table has more rows than pixels. */
    this.first = 0;
    this.scrolledTo = 0;
    this.wheeled = 0;
    /** @type {{ by: number | null, descending: boolean }} */
    this.order = { by: null, descending: false };
    /** Those of the present rows, columns and order, by their first place. @type {Map<number, RowsWindow>} */
    this.windows = new Map();
    this.held = { subject: "", columns: "", listing: "" };
    this.isFetching = false;
    this.scroller.onscroll = () => this.scrolled();
    this.scroller.onkeydown = (event) => this.key(event);
    this.scroller.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  get inView() {
    return Math.min(ROWS_IN_VIEW, this.spec.total);
  }

  /** The furthest that `first` can go. */
  get last() {
    return this.spec.total - this.inView;
  }

  get reach() {
    return this.scroller.scrollHeight - this.scroller.clientHeight;
  }

  describe() {
    const { subject, listing, column, columns, total } = this.spec;
    const [before, now] = [this.held, { subject, listing, columns: JSON.stringify([column, columns]) }];
    if (now.listing === before.listing && now.columns === before.columns) return;
    this.held = now;
    if (now.subject !== before.subject) [this.first, this.order] = [0, { by: null, descending: false }];
    this.first = Math.min(this.first, this.last);
    this.scroller.style.cssText = `--rows:${total};--in-view:${this.inView}`;
    this.table.ariaRowCount = `${total + 1}`;
    this.drawHead();
    this.startAgain();
  }

  /** When the page is drawn. Being moved by that puts a scroll bar back to its top. */
  show() {
    if (this.first && !this.scroller.scrollTop) this.moveTo(this.first);
    this.fetchMissing();
  }

  drawHead() {
    const { column, columns, total } = this.spec;
    const heading = (/** @type {string} */ name, /** @type {number | null} */ by, /** @type {number} */ characters) => {
      const sorter = element("button", { title: `Sort by ${name}`, onclick: () => this.sort(by) }, name);
      const cell = element("th", { scope: "col" }, sorter);
      cell.dataset.by = `${by}`;
      cell.style.width = `${Math.min(Math.max(characters, NARROWEST), WIDEST) * 1.1 + 4}ch`; // letters can be wider than a 0
      return cell;
    };
    const headings = columns.map((/** @type {any[]} */ [name, isNumber, width], /** @type {number} */ place) => {
      const cell = heading(name, column + place, Math.max(name.length + 1, width));
      cell.classList.toggle("ll-figure", isNumber);
      return cell;
    });
    this.head.replaceChildren(heading("Row", null, withCommas(total).length + 2), ...headings);
  }

  /** Rising, falling, and then the file's order again. @param {number | null} by */
  sort(by) {
    const isSame = by === this.order.by;
    this.order = isSame && this.order.descending ? { by: null, descending: false } : { by, descending: isSame };
    this.first = 0;
    this.startAgain();
  }

  startAgain() {
    const { by, descending } = this.order;
    this.windows = new Map(by === null && !descending ? [[0, this.spec.window]] : []);
    for (const cell of this.head.cells)
      cell.ariaSort = cell.dataset.by === `${by}` ? (descending ? "descending" : "ascending") : null;
    this.moveTo(this.first);
  }

  /** @param {number} first */
  moveTo(first) {
    this.first = Math.max(0, Math.min(first, this.last));
    this.scroller.scrollTop = this.last && (this.first / this.last) * this.reach;
    this.scrolledTo = this.scroller.scrollTop;
    this.draw();
  }

  scrolled() {
    const top = this.scroller.scrollTop;
    if (top === this.scrolledTo || !this.reach) return;
    this.scrolledTo = top;
    this.first = this.reach - top < 2 ? this.last : Math.max(0, Math.round((top / this.reach) * this.last));
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const [page, all] = [this.inView, this.spec.total];
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: all, Home: -all }[event.key];
    if (!step) return;
    event.preventDefault();
    this.moveTo(this.first + step);
  }

  /** Where a pixel of the scroll bar is much of a row, a turn of the wheel would skip rows. @param {WheelEvent} event */
  wheel(event) {
    const height = this.head.offsetHeight;
    const atEnd = this.first === (event.deltaY < 0 ? 0 : this.last);
    const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (this.last * height < 1.5 * this.reach || atEnd || isSideways || event.ctrlKey) return;
    event.preventDefault();
    this.wheeled += event.deltaMode ? event.deltaY : event.deltaY / height;
    this.moveTo(this.first + Math.trunc(this.wheeled));
    this.wheeled %= 1;
  }

  /** The first place of the window that holds this one. @param {number} place */
  startOf(place) {
    return place - (place % this.spec.size);
  }

  draw() {
    const places = Array.from({ length: this.inView }, (_, below) => this.first + below);
    // The rows' elements stay, since a touch ends when what it began on leaves the page.
    const width = this.head.cells.length;
    if (this.body.rows.length !== places.length || this.body.rows[0]?.cells.length !== width) {
      const cells = () => Array.from({ length: width - 1 }, () => element("td"));
      this.body.replaceChildren(...places.map(() => element("tr", {}, element("th", { scope: "row" }), ...cells())));
    }
    const drawn = places.map((place, below) => this.drawRow(this.body.rows[below], place));
    const isWaiting = drawn.includes("waiting");
    const span = `${withCommas(this.first + 1)} to ${withCommas(this.first + this.inView)}`;
    const remark = isWaiting
      ? "Fetching them…"
      : drawn.includes("left out")
        ? "The filter leaves out those marked ✕."
        : "Press a name to sort.";
    this.status.textContent = `rows ${span} of ${withCommas(this.spec.total)}. ${remark}`;
    this.table.ariaBusy = `${isWaiting}`;
    this.fetchMissing();
  }

  /** @param {HTMLTableRowElement} line @param {number} place */
  drawRow(line, place) {
    const found = this.windows.get(this.startOf(place));
    const row = place % this.spec.size;
    const isOut = Boolean(found?.left_out[row]);
    const [number, ...cells] = line.cells;
    line.ariaRowIndex = `${place + 2}`;
    line.classList.toggle("ll-left-out", isOut);
    number.textContent = found ? `${isOut ? "✕ " : ""}${withCommas(found.numbers[row])}` : "…";
    number.ariaLabel = found && isOut ? `${found.numbers[row]}, left out by the filter` : null;
    for (const [column, cell] of cells.entries()) {
      cell.textContent = cell.title = found?.cells[column][row] ?? "";
      cell.classList.toggle("ll-figure", this.spec.columns[column][1]);
    }
    return found ? (isOut ? "left out" : "kept") : "waiting";
  }

  /** One window at a time: those in view, and then those that the view is about to reach. */
  async fetchMissing() {
    const { listing, column, total } = this.spec;
    const near = [0, this.inView - 1, 2 * this.inView, -this.inView].map((offset) => this.first + offset);
    const starts = near.filter((place) => place >= 0 && place < total).map((place) => this.startOf(place));
    const first = starts.find((start) => !this.windows.has(start));
    if (this.isFetching || first === undefined || !this.root.isConnected) return;
    this.isFetching = true;
    const { windows } = this; // they may be replaced while the answer is on its way
    const answer = await this.session.ask("rows", { listing, first, column, ...this.order });
    if (answer) windows.set(first, JSON.parse(new TextDecoder().decode(answer)));
    else if (windows === this.windows) await new Promise((later) => setTimeout(later, ASK_AGAIN_MS));
    for (const old of [...windows.keys()].slice(0, -MOST_WINDOWS)) windows.delete(old);
    this.isFetching = false;
    this.draw();
  }
}
