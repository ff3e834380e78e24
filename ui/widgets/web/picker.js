// @ts-check
// A list to search, for one choice or several.

import { element } from "../../../core/stage/web/element.js";
import { Control, onLeaving, sameValue } from "./control.js";

const MOST_LISTED = 200;

export class Picker extends Control {
  /** @param {any} spec @param {import("./control.js").Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.list = element("div", { id: `${this.id}-list`, role: "listbox", ariaLabel: spec.label, hidden: true });
    this.input = element("input", { role: "combobox", autocomplete: "off", ariaExpanded: "false" });
    this.input.setAttribute("aria-controls", this.list.id);
    this.chips = element("span", { className: "ll-chips" });
    this.box = element("div", { className: "ll-box" }, this.chips, this.input);
    this.root.append(this.heading(this.input), this.box, this.list);
    /** @type {any} */
    this.value = spec.value;
    /** What the user has typed to search for. */
    this.search = "";
    /** @type {any[][]} */
    this.listed = [];
    this.active = 0;

    this.box.onmousedown = (event) => event.target !== this.input && event.preventDefault(); // keeps the focus
    this.list.onmousedown = (event) => event.preventDefault();
    this.box.onclick = () => (this.list.hidden ? this.open() : this.search || this.close());
    this.input.oninput = () => this.open(this.input.value);
    this.input.onkeydown = (event) => this.key(event);
    onLeaving(this.input, () => this.leave());
  }

  describe() {
    if (!this.list.hidden) this.fill();
  }

  /** @param {any} value */
  title(value) {
    return this.spec.options.find((/** @type {any[]} */ [option]) => sameValue(option, value))?.[1] ?? value ?? "";
  }

  /** @param {any} value */
  show(value) {
    const changed = !sameValue(value, this.value) || !this.chips.childElementCount;
    this.value = value;
    if (this.spec.many && changed) this.chips.replaceChildren(...value.map((/** @type {any} */ one) => this.chip(one)));
    if (this.spec.many && changed && value.length > 2 && this.spec.clearing) this.chips.append(this.clearer());
    const text = this.spec.many ? "" : this.title(value);
    this.input.placeholder = this.spec.many ? (value.length ? "" : (this.spec.placeholder ?? "")) : text;
    if (this.list.hidden) this.input.value = this.input.title = text;
    else this.fill();
  }

  /** @param {any} value */
  chip(value) {
    const title = this.title(value);
    const onclick = (/** @type {MouseEvent} */ event) => {
      event.stopPropagation();
      if (!event.detail) this.input.focus(); // pressed by key, and about to go
      this.include(value, false);
    };
    const remove = element("button", { ariaLabel: `Remove ${title}`, onclick }, "×");
    return element("span", { className: "ll-chip", title }, element("span", {}, title), remove);
  }

  clearer() {
    const onclick = (/** @type {MouseEvent} */ event) => {
      event.stopPropagation();
      if (!event.detail) this.input.focus(); // pressed by key, and about to go
      this.send({}, this.spec.clearing);
      this.show([]);
    };
    return element("button", { className: "ll-clear", onclick }, "Clear all");
  }

  /** @param {any} value @param {boolean} on */
  include(value, on) {
    this.send({ value, on });
    const others = this.value.filter((/** @type {any} */ other) => !sameValue(other, value));
    this.show(on ? [...others, value] : others);
  }

  open(search = "") {
    this.input.focus();
    this.input.value = this.search = search;
    this.list.hidden = false;
    this.input.ariaExpanded = "true";
    this.active = -1;
    this.fill();
    this.list.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.list.hidden = true;
    this.input.ariaExpanded = "false";
    this.input.removeAttribute("aria-activedescendant");
    this.search = "";
    this.listed = [];
    this.list.replaceChildren();
    this.show(this.value);
  }

  /** @param {any[]} option */
  isTyped([, title]) {
    return title.toLowerCase() === this.search.trim().toLowerCase();
  }

  matches() {
    const wanted = this.search.trim().toLowerCase();
    const taken = new Set(this.spec.many ? this.value.map((/** @type {any} */ one) => JSON.stringify(one)) : []);
    /** @type {any[][]} */
    const found = this.spec.options.filter(
      (/** @type {any[]} */ [value, title]) => title.toLowerCase().includes(wanted) && !taken.has(JSON.stringify(value)),
    );
    const typed = found.filter((option) => this.isTyped(option));
    if (this.spec.free && wanted && !typed.length) typed.push([this.search.trim(), this.search.trim()]);
    return [...typed, ...found.filter((option) => !typed.includes(option))];
  }

  fill() {
    const found = this.matches();
    const listed = found.slice(0, MOST_LISTED);
    if (this.active >= 0 && sameValue(listed, this.listed)) return; // an option may be under the pointer
    this.listed = listed;
    const options = listed.map(([value, title], place) =>
      element("div", { id: `${this.id}-${place}`, role: "option", onclick: () => this.pick(value) }, title),
    );
    const rest = found.length ? `${found.length - listed.length} more: type to search` : "Nothing matches";
    this.list.replaceChildren(...options, ...(found.length && found.length === listed.length ? [] : [rest]));
    this.activate(this.search ? 0 : listed.findIndex(([value]) => sameValue(value, this.value)));
  }

  /** @param {number} place */
  activate(place) {
    this.active = Math.max(0, Math.min(place, this.listed.length - 1));
    for (const [at, option] of [...this.list.children].entries()) option.ariaSelected = `${at === this.active}`;
    const option = this.list.children[this.active];
    if (option) this.input.setAttribute("aria-activedescendant", option.id);
    option?.scrollIntoView({ block: "nearest" });
  }

  /** @param {any} value */
  pick(value) {
    this.close();
    if (this.spec.many) return this.include(value, true);
    this.send({ value });
    this.show(value);
  }

  /** A name typed in full counts without Enter. */
  leave() {
    const typed = this.search.trim() && this.listed.find((option) => this.isTyped(option));
    if (typed) this.pick(typed[0]);
    else this.close();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { key } = event;
    if (key === "Escape") return this.close();
    if (key === "Backspace" && this.spec.many && !this.search && this.value.length && !event.repeat)
      return this.include(this.value.at(-1), false);
    if (this.list.hidden && key.length === 1 && !event.ctrlKey && !event.metaKey) this.input.value = "";
    if (!["ArrowDown", "ArrowUp", "Enter"].includes(key)) return;
    event.preventDefault();
    if (this.list.hidden) this.open();
    else if (key !== "Enter") this.activate(this.active + (key === "ArrowDown" ? 1 : -1));
    else if (this.listed.length) this.pick(this.listed[this.active][0]);
  }
}
