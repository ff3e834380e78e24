// @ts-check
// What all controls share. One shows the server's value, except while an edit of its own is still on its way.

import { element } from "../../../core/stage/web/element.js";

/** @typedef {import("../../session/web/session.js").Session} Session */

let controlsMade = 0;

export class Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    this.spec = spec;
    this.session = session;
    this.id = `ll-control-${++controlsMade}`;
    this.root = element("div", { className: `ll-control ll-is-${spec.kind}` });
    if (spec.slot) this.root.dataset.slot = spec.slot; // its place in a line
    this.lastEdit = 0;
  }

  /** @param {any} spec */
  update(spec) {
    this.spec = spec;
    this.describe();
    this.settle(this.session.tab.number);
  }

  /** @param {number} acknowledged */
  settle(acknowledged) {
    if (this.lastEdit <= acknowledged) this.show(this.spec.value);
  }

  /** Shows all of the spec but its value. */
  describe() {}

  /** @param {any} _value */
  show(_value) {}

  /** @param {object} fields @param {object} edit */
  send(fields = {}, edit = this.spec.edit) {
    this.lastEdit = this.session.send({ ...edit, ...fields });
  }

  /** The label above a field, with its help. @param {HTMLElement} field */
  heading(field) {
    field.id = this.id;
    const label = element("label", { htmlFor: this.id }, this.spec.label);
    return element("div", { className: this.spec.bare ? "ll-unseen" : "ll-heading" }, label, ...this.help(field));
  }

  /** @param {HTMLElement} field */
  help(field) {
    if (!this.spec.help) return [];
    const tip = element("span", { id: `${this.id}-help`, className: "ll-tip" }, this.spec.help);
    field.setAttribute("aria-describedby", tip.id);
    return [element("span", { className: "ll-help", tabIndex: -1 }, tip)];
  }
}

/** Whether two JSON values are equal. @param {any} first @param {any} second */
export const sameValue = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** A click that should stay on this page, not open a new tab. @param {MouseEvent} event */
export function isPlainClick(event) {
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (plain) event.preventDefault();
  return plain;
}

/**
 * Finishes a draft when the user leaves the field. Being moved by a redrawing of the page is not leaving.
 * @param {HTMLElement} field @param {() => void} finish
 */
export function onLeaving(field, finish) {
  field.addEventListener("blur", () =>
    queueMicrotask(() => field.isConnected && document.activeElement !== field && finish()),
  );
}
