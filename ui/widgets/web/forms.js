// @ts-check
// Controls that gather something in the browser, and then send it as one edit: files, pasted text, a few numbers.

import { element } from "../../../core/stage/web/element.js";
import { Control } from "./control.js";

/** @typedef {import("./control.js").Session} Session */

// A file dropped beside the box would otherwise take the place of the app.
for (const kind of ["dragover", "drop"])
  addEventListener(kind, (event) => {
    if (/** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files")) event.preventDefault();
  });

export class FileBox extends Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    const input = element("input", { type: "file", multiple: spec.several, className: "ll-unseen" });
    const browse = element("span", { className: "ll-button" }, "Choose a file");
    const zone = element("label", { className: "ll-drop" }, input, browse, "or drop it here");
    this.root.append(this.heading(input), zone);
    input.onchange = () => {
      this.take([...(input.files ?? [])]);
      input.value = ""; // so that the same file can be chosen again
    };
    this.root.ondragover = () => zone.classList.add("ll-over");
    this.root.ondragleave = () => zone.classList.remove("ll-over");
    this.root.ondrop = (event) => {
      zone.classList.remove("ll-over");
      this.take([...(event.dataTransfer?.files ?? [])]);
    };
  }

  /** @param {File[]} chosen */
  take(chosen) {
    if (chosen.length) this.send({ files: this.session.files.add(chosen, this.spec.limit) });
  }
}

/** A button that opens a form. */
class Popup extends Control {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.form = element("form", { className: "ll-popup", hidden: true });
    this.opener = element("button", { className: "ll-button", ariaExpanded: "false" }, spec.label);
    this.form.append(element("button", { className: "ll-button ll-primary" }, spec.submit));
    this.root.append(this.opener, this.form);
    this.opener.onclick = () => this.showForm(Boolean(this.form.hidden));
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.submit();
    };
    addEventListener("logitlab-forget", () => this.form.reset());
    addEventListener("keydown", (event) => event.key === "Escape" && this.showForm(false));
    addEventListener("pointerdown", (event) => event.composedPath().includes(this.root) || this.showForm(false));
  }

  /** @param {boolean} open */
  showForm(open) {
    if (!open && this.form.contains(document.activeElement)) this.opener.focus();
    this.form.hidden = !open;
    this.opener.ariaExpanded = `${open}`;
    if (!open) return;
    this.form.style.translate = "";
    const overhang = this.form.getBoundingClientRect().right + 16 - innerWidth;
    this.form.style.translate = `${-Math.max(overhang, 0)}px`;
    /** @type {HTMLElement} */ (this.form.elements[0]).focus();
  }

  submit() {}
}

export class PasteForm extends Popup {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    this.text = element("textarea", { rows: 7, required: true, spellcheck: false });
    this.form.prepend(element("label", {}, spec.prompt, this.text));
  }

  submit() {
    this.send({ files: this.session.files.add([new File([this.text.value], "Pasted text")], this.spec.limit) });
    this.text.value = "";
    this.showForm(false);
  }
}

export class NumbersForm extends Popup {
  /** @param {any} spec @param {Session} session */
  constructor(spec, session) {
    super(spec, session);
    /** @type {[string, number][]} */
    const fields = spec.fields;
    this.inputs = fields.map(([, defaultValue]) => element("input", { role: "spinbutton", defaultValue }));
    this.form.prepend(...fields.map(([name], place) => element("label", {}, name, this.inputs[place])));
  }

  submit() {
    this.send({ value: this.inputs.map((input) => input.value) });
  }
}
