// @ts-check
// Puts the controls of ui/widgets/controls.py on the page.

import { element } from "../../../core/stage/web/element.js";
import { house } from "../../../core/stage/web/homes.js";
import { pageHeader } from "../../web/streamlit_private.js";
import { Button, Choices, CloseButton, ForgetButton, Link, StopButton, Switch } from "./buttons.js";
import { Dial } from "./dial.js";
import { NumberField, Range, TextField } from "./fields.js";
import { FileBox, NumbersForm, PasteForm } from "./forms.js";
import { Picker } from "./picker.js";
import { RowsTable } from "./rows.js";
import { SmallTable, Words } from "./shown.js";

/** @type {Record<string, typeof import("./control.js").Control>} */
const CONTROLS = {
  button: Button,
  stop: StopButton,
  forget: ForgetButton,
  close: CloseButton,
  link: Link,
  switch: Switch,
  choices: Choices,
  number: NumberField,
  dial: Dial,
  text: TextField,
  lines: TextField,
  date: TextField,
  "datetime-local": TextField,
  slider: Range,
  picker: Picker,
  files: FileBox,
  paste: PasteForm,
  form: NumbersForm,
  rows: RowsTable,
  table: SmallTable,
  words: Words,
};

/** Kept by name, so that what is being typed outlives a redrawing. @type {Map<string, import("./control.js").Control>} */
const controls = new Map();

/** @type {Map<string, HTMLElement>} */
const groups = new Map();

/** @param {any} spec @param {import("./control.js").Session} session */
function updatedControl(spec, session) {
  const control = controls.get(spec.name) ?? new CONTROLS[spec.kind](spec, session);
  if (!controls.has(spec.name)) session.listeners.add((number) => control.root.isConnected && control.settle(number));
  controls.set(spec.name, control);
  control.update(spec);
  if (typeof spec.width === "number") control.root.style.width = `${spec.width}px`;
  return control.root;
}

/** @param {HTMLElement} parent @param {any} sent one control, or a named group @param {import("./control.js").Session} session */
export function mountControls(parent, sent, session) {
  if (!parent.isConnected) return undefined;
  const roots = sent.controls.map((/** @type {any} */ spec) => updatedControl(spec, session));
  const header = sent.controls[0]?.style === "links" && pageHeader();
  if (header) return void (roots[0].parentNode === header || header.append(roots[0]));
  if (!sent.name) return house(roots[0], parent);
  const group = groupCalled(sent.name, `ll-in-${sent.layout}`);
  /** The group's own children, each with the controls in it if it is a line. @type {Map<HTMLElement, HTMLElement[]>} */
  const children = new Map();
  for (const [place, { line }] of sent.controls.entries()) {
    const child = line ? groupCalled(`${sent.name} ${line[0]}`, `ll-in-row ll-${line[1]}`) : roots[place];
    children.set(child, line ? [...(children.get(child) ?? []), roots[place]] : []);
  }
  for (const [child, inside] of children) if (inside.length) arrange(child, inside);
  arrange(group, [...children.keys()]);
  return house(group, parent);
}

/** @param {string} name @param {string} look */
function groupCalled(name, look) {
  const group = groups.get(name) ?? element("div", { className: `ll-together ${look}` });
  groups.set(name, group);
  return group;
}

/** Those that stay are not moved, so that they keep the keyboard and the pointer. @param {HTMLElement} group @param {HTMLElement[]} roots */
function arrange(group, roots) {
  for (const child of [...group.children]) if (!roots.includes(/** @type {HTMLElement} */ (child))) child.remove();
  for (const [place, root] of roots.entries())
    if (group.children[place] !== root) group.insertBefore(root, group.children[place] ?? null);
}

// A redrawing can move a button between the press and the release. The click still belongs to what was pressed.
addEventListener(
  "pointerdown",
  (down) => {
    const pressed = /** @type {Element} */ (down.target).closest(".ll-control :is(button, a, label, [role=option])");
    if (!(pressed instanceof HTMLElement) || down.button || down.pointerType !== "mouse") return;
    const released = (/** @type {PointerEvent} */ up) => {
      const still = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 5;
      if (still && !pressed.contains(/** @type {Node} */ (up.target))) pressed.click();
    };
    addEventListener("pointerup", released, { once: true, capture: true });
  },
  true,
);
