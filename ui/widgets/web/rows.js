// @ts-check
// A table of any length. It draws only the rows in view, and fetches them from ui/session/windows.py, which also sorts.
// With an edit, a click or Enter opens a row.

import { element } from "../../../core/stage/web/element.js";
import { Control } from "./control.js";

const ROWS_IN_VIEW = [14, 10, 8]; // of one line, two and three
const MOST_WINDOWS = 30;
const SPOKEN_CELLS = 5;
const ASK_AGAIN_MS = 1000;
const LOOK_AGAIN_MS = 60;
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
    this.spoken = element("span", { className: "ll-unseen", ariaLive: "polite" });
    this.root.append(element("p", {}, element("b", {}, `${spec.label}: `), this.status), this.scroller, this.spoken);
    this.root.classList.toggle("ll-opens", Boolean(spec.edit));
    /** The place of the top row in view. The scroll bar follows it, since a long table has more rows than pixels. */
    this.first = 0;
    /** The place of the row that Enter opens. */
    this.cursor = 0;
    /** The number of the open row. @type {number | null} */
    this.opened = null;
    this.scrolledTo = 0;
    this.wheeled = 0;
    /** @type {{ by: number | null, descending: boolean }} */
    this.order = { by: null, descending: false };
    /** Those of the present rows, columns and order, by their first place. @type {Map<number, RowsWindow>} */
    this.windows = new Map();
    this.held = { subject: "", columns: "", listing: "", filter: "" };
    this.isFetching = false;
    this.scroller.onscroll = () => this.scrolled();
    this.body.onclick = (event) => this.click(event);
    this.scroller.onkeydown = (event) => this.key(event);
    this.scroller.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  get inView() {
    return Math.min(ROWS_IN_VIEW[this.spec.lines - 1], this.spec.total);
  }

  /** The furthest that `first` can go. */
  get last() {
    return this.spec.total - this.inView;
  }

  get reach() {
    return this.scroller.scrollHeight - this.scroller.clientHeight;
  }

  describe() {
    const { subject, listing, column, columns, total, filter } = this.spec;
    const [before, now] = [this.held, { subject, listing, filter, columns: JSON.stringify([column, columns]) }];
    if (now.listing === before.listing && now.columns === before.columns) return;
    this.held = now;
    if (now.subject !== before.subject) this.order = { by: null, descending: false };
    if (now.subject !== before.subject || now.filter !== before.filter) this.first = this.cursor = 0;
    this.first = Math.min(this.first, this.last);
    this.scroller.style.cssText = `--rows:${total};--in-view:${this.inView};--lines:${this.spec.lines}`;
    this.table.ariaRowCount = `${total + 1}`;
    this.drawHead();
    this.startAgain();
  }

  /** When the page is drawn. Being moved by that puts a scroll bar back to its top. @param {number | null} opened */
  show(opened) {
    this.opened = opened;
    if (this.first && !this.scroller.scrollTop) this.moveTo(this.first);
    else this.draw();
  }

  drawHead() {
    const { column, columns, unfiltered } = this.spec;
    const heading = (/** @type {string} */ name, /** @type {number | null} */ by, /** @type {number} */ characters) => {
      const sorter = element("button", { title: `Sort by ${name}`, onclick: () => this.sort(by) }, name);
      const cell = element("th", { scope: "col" }, sorter);
      cell.dataset.by = `${by}`;
      cell.style.width = `${Math.min(Math.max(characters, NARROWEST), WIDEST) * 1.1 + 4}ch`; // letters can be wider than a 0
      return cell;
    };
    const headings = columns.map((/** @type {any} */ { name, isNumber, width, wraps }, /** @type {number} */ place) => {
      const cell = heading(name, column + place, Math.max(name.length + 1, width));
      cell.classList.toggle("ll-figure", Boolean(isNumber));
      if (wraps) cell.style.width = `${Math.max(width * 0.8, name.length) + 3}ch`; // in smaller letters
      return cell;
    });
    this.head.replaceChildren(heading("Row", null, withCommas(unfiltered).length + 2), ...headings);
  }

  /** Rising, falling, and then the file's order again. @param {number | null} by */
  sort(by) {
    const isSame = by === this.order.by;
    this.order = isSame && this.order.descending ? { by: null, descending: false } : { by, descending: isSame };
    this.first = this.cursor = 0;
    this.startAgain();
  }

  startAgain() {
    const { by, descending } = this.order;
    const sortedBy = by === null ? undefined : this.spec.columns[by - this.spec.column];
    // Working a column out for every row can be long, so it is an edit, which has progress and Stop.
    if (sortedBy?.sorts === false) queueMicrotask(() => this.send({}, this.spec.completes));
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
    if (event.key === "Enter" && event.target === this.scroller) this.open(this.cursor);
    if (!step) return;
    event.preventDefault();
    if (!this.spec.edit) return this.moveTo(this.first + step);
    this.cursor = Math.max(0, Math.min(this.cursor + step, all - 1));
    const top = Math.abs(step) > 1 ? this.first + step : this.first;
    this.moveTo(Math.max(Math.min(top, this.cursor), this.cursor - page + 1));
    this.scroller.focus({ preventScroll: true });
    this.scroller.scrollIntoView({ block: "nearest" });
    this.spoken.textContent = [...(this.body.rows[this.cursor - this.first]?.cells ?? [])]
      .slice(0, SPOKEN_CELLS)
      .map((cell) => cell.textContent)
      .join(", ");
  }

  /** @param {MouseEvent} event */
  click(event) {
    const line = /** @type {Element} */ (event.target).closest("tr");
    const isCopying = getSelection()?.type === "Range" && this.body.contains(getSelection()?.anchorNode ?? null);
    if (line && !isCopying) this.open(this.first + line.sectionRowIndex);
  }

  /** Sends the number that the row shows, which no sorting or filter changes. @param {number} place */
  async open(place) {
    const number = this.windows.get(this.startOf(place))?.numbers[place % this.spec.size];
    if (!this.spec.edit || number === undefined) return;
    [this.cursor, this.opened] = [place, number];
    this.send({ value: number });
    this.draw();
    const edit = this.lastEdit;
    do await new Promise((later) => setTimeout(later, LOOK_AGAIN_MS));
    while (document.documentElement.hasAttribute("data-busy"));
    if (edit !== this.lastEdit || this.spec.value !== number) return; // overtaken, or refused
    const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
    document.querySelector(`.st-key-${this.spec.reveals}`)?.scrollIntoView({ block: "nearest", behavior });
  }

  /** Where a pixel of the scroll bar is much of a row, a turn of the wheel would skip rows. @param {WheelEvent} event */
  wheel(event) {
    const height = this.body.rows[0]?.offsetHeight ?? 0;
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
    this.cursor = Math.max(this.first, Math.min(this.cursor, this.first + this.inView - 1));
    // The rows' elements stay, since a touch ends when what it began on leaves the page.
    const width = this.head.cells.length;
    if (this.body.rows.length !== places.length || this.body.rows[0]?.cells.length !== width) {
      const cells = () => Array.from({ length: width - 1 }, () => element("td", {}, element("div")));
      this.body.replaceChildren(...places.map(() => element("tr", {}, element("th", { scope: "row" }), ...cells())));
    }
    const drawn = places.map((place, below) => this.drawRow(this.body.rows[below], place));
    const isWaiting = drawn.includes("waiting");
    const span = `${withCommas(this.first + 1)} to ${withCommas(this.first + this.inView)}`;
    const remark = isWaiting
      ? "Fetching them…"
      : drawn.includes("left out")
        ? "The filter leaves out those marked ✕."
        : `Press a name to sort${this.spec.edit ? ", or a row to explain it" : ""}.`;
    const { total, unfiltered, filter } = this.spec;
    const among = filter ? `the ${withCommas(total)} that match, out of ${withCommas(unfiltered)}` : withCommas(total);
    this.status.textContent = total ? `rows ${span} of ${among}. ${remark}` : "no row matches.";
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
    line.classList.toggle("ll-cursor", place === this.cursor);
    line.ariaCurrent = found && found.numbers[row] === this.opened ? "true" : null;
    number.textContent = found ? `${isOut ? "✕ " : ""}${withCommas(found.numbers[row])}` : "…";
    number.ariaLabel = found && isOut ? `${found.numbers[row]}, left out by the filter` : null;
    for (const [column, cell] of cells.entries()) {
      const { isNumber, wraps } = this.spec.columns[column];
      cell.children[0].textContent = cell.title = found?.cells[column][row] ?? "";
      cell.className = wraps ? "ll-wraps" : isNumber ? "ll-figure" : "";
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
