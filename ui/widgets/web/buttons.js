// @ts-check
// Controls that are pressed.

import { element } from "../../../core/stage/web/element.js";
import { dialogAround } from "../../web/streamlit_private.js";
import { Control, isPlainClick, sameValue } from "./control.js";

/** @typedef {import("./control.js").Session} Session */

export class Button extends Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.button = element("button", { className: "ll-button", onclick: () => this.press() }, spec.label);
    this.root.append(this.button);
  }

  describe() {
    this.button.title = this.spec.help ?? "";
    this.button.classList.toggle("ll-primary", Boolean(this.spec.primary));
  }

  press() {
    this.send();
  }
}

export class StopButton extends Button {
  press() {
    if (this.spec.edit) this.send();
    else this.session.withdraw(this.spec.withdraws);
  }
}

export class ForgetButton extends Button {
  press() {
    this.session.forget();
  }
}

export class CloseButton extends Button {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    const closes = (/** @type {boolean} */ asked) => asked && this.root.isConnected && this.press();
    const outside = (/** @type {any} */ target) => dialogAround(this.root)?.contains(target) === false;
    addEventListener("keydown", (event) => closes(event.key === "Escape"), true);
    addEventListener("pointerdown", (event) => closes(outside(event.target)), true);
  }
}

export class Link extends Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.link = element("a", { className: "ll-link" }, spec.label);
    this.link.onclick = (event) => void (isPlainClick(event) && this.send());
    this.root.append(this.link);
  }

  describe() {
    this.link.href = new URL(`./${this.spec.address}`, this.session.root).href;
  }
}

export class Switch extends Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.box = element("input", { type: "checkbox", role: spec.look === "toggle" ? "switch" : null });
    this.box.onchange = () => this.send({ [spec.field]: this.box.checked });
    const label = element("label", { className: `ll-${spec.look}` }, this.box, element("span", {}, spec.label));
    this.root.append(label, ...this.help(this.box));
  }

  /** @param {boolean} on */
  show(on) {
    this.box.checked = on;
  }
}

/** @type {Record<string, [group: string | null, item: string | null, mark: string]>} */
const CHOICE_ROLES = {
  buttons: ["radiogroup", "radio", "aria-checked"],
  radio: ["radiogroup", "radio", "aria-checked"],
  tabs: ["tablist", "tab", "aria-selected"],
  links: ["navigation", null, "aria-current"],
};
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class Choices extends Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    const role = CHOICE_ROLES[spec.style][0];
    this.group = element("div", { className: `ll-${spec.style}`, role, ariaLabel: spec.label });
    if (spec.style === "radio") this.root.append(element("div", { className: "ll-question" }, spec.label));
    this.root.append(this.group);
    /** @type {any[]} */
    this.options = [];
    /** @type {HTMLElement[]} */
    this.items = [];
  }

  describe() {
    if (sameValue(this.options, this.spec.options)) return;
    this.options = this.spec.options;
    this.items = this.options.map((_, place) => this.item(place));
    this.group.replaceChildren(...this.items);
  }

  /** @param {number} place */
  item(place) {
    const [value, title] = this.options[place];
    const onclick = (/** @type {MouseEvent} */ event) => {
      if (this.spec.addresses && !isPlainClick(event)) return;
      this.send({ value });
      this.show(value);
    };
    if (this.spec.addresses)
      return element("a", { href: new URL(`./${this.spec.addresses[place]}`, this.session.root), onclick }, title);
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const next = this.items.at((place + ARROWS[event.key]) % this.items.length);
      next?.focus();
      next?.click();
    };
    return element("button", { role: CHOICE_ROLES[this.spec.style][1], onclick, onkeydown }, title);
  }

  /** @param {any} value */
  show(value) {
    const chosen = this.options.findIndex(([option]) => option === value);
    this.items.forEach((item, place) => {
      item.setAttribute(CHOICE_ROLES[this.spec.style][2], `${place === chosen}`);
      item.classList.toggle("ll-chosen", place === chosen);
      if (!this.spec.addresses) item.tabIndex = place === Math.max(chosen, 0) ? 0 : -1;
    });
  }
}
