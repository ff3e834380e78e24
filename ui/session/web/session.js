// @ts-check
// The browser's end of ui/session/exchange.py. It owns the work, numbers the edits, and repeats them until they are
// acknowledged. One message is on its way at a time, so a click never interrupts the reading of a file.

import { onReconnect, scrollToTop, serverIsIdle } from "../../web/streamlit_private.js";
import { queryOf, showAddress, shownAddress, withMoves } from "./address.js";
import { Files } from "./files.js";
import { newTab, randomName, storedTab, storeTab } from "./tab.js";

const READING_MS = 1000; // a warning that was on screen for less than this has not been read
const WATCH_MS = 2000;
const TEND_MS = 60_000;
const ADDRESS_MS = 150;
const MOST_ADDRESSES = 20;

export class Session {
  /** @param {URL} root the app's address */
  constructor(root) {
    const { tab, copyOf } = storedTab();
    this.root = root;
    this.tab = tab;
    this.files = new Files(root, tab.token, () => this.changed(), copyOf);
    /** @type {((message: object) => void) | null} */
    this.post = null;
    this.line = randomName();
    this.serial = 0;
    /** The serials of the last message to be answered, and to have its page drawn. */
    this.answered = 0;
    this.drawn = -1;
    this.drawnAt = 0;
    this.told = JSON.stringify(this.browser(true));
    this.keepsWork = true;
    this.addressTimer = 0;
    /** The last reply. @type {any} */
    this.reply = null;
    /** Things half done, such as a typed number. Each is finished before the next edit. @type {Set<() => void>} */
    this.drafts = new Set();
    /** Called with the last edit's number when its page is drawn. @type {Set<(number: number) => void>} */
    this.listeners = new Set();

    // Until the server has heard of the stored work, its page is made from the address alone.
    this.restoring = Boolean(tab.work || tab.pending.length);
    if (this.restoring) this.resume();
    this.watchThePage();
    this.changed();
  }

  /** A reload keeps the address from when it was asked for, and the work may have moved on while it began. */
  resume() {
    const [{ type } = { type: "" }] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
    const own = this.tab.addresses.slice(0, type === "reload" ? undefined : 1);
    if (own.includes(shownAddress(this.root))) this.enqueue({ do: "Reloaded" });
    else this.navigate(type === "back_forward");
  }

  noteAddress() {
    this.tab.addresses = [...new Set([shownAddress(this.root), ...this.tab.addresses])].slice(0, MOST_ADDRESSES);
  }

  watchThePage() {
    addEventListener("popstate", () => this.navigate(true));
    addEventListener("pagehide", () => {
      this.finishDrafts();
      storeTab(this.tab, false);
      this.files.shelf.renew(false);
    });
    addEventListener("pageshow", (event) => event.persisted && location.reload()); // the work may have moved on
    onReconnect(() => this.transmit());
    setInterval(() => this.files.shelf.tend(), TEND_MS);
    let suspect = -1;
    setInterval(() => {
      const unheard = this.drawn < this.serial && serverIsIdle();
      if (unheard && suspect === this.serial) this.transmit();
      suspect = unheard ? this.serial : -1;
    }, WATCH_MS);
  }

  /** @param {(message: object) => void} post */
  connect(post) {
    this.post = post;
    if (this.restoring || this.serial) this.transmit();
  }

  /** Returns the edit's number. @param {any} edit */
  send(edit) {
    this.finishDrafts();
    const number = this.enqueue(edit);
    this.changed();
    return number;
  }

  finishDrafts() {
    const drafts = [...this.drafts];
    this.drafts.clear();
    for (const finish of drafts) finish();
  }

  /** @param {any} edit @param {{ param: string, scope: string }} [slid] */
  enqueue(edit, slid) {
    const { pending, number: acknowledged } = this.tab;
    const number = (pending.at(-1)?.number ?? acknowledged) + 1;
    const hurried = this.drawn < this.serial || performance.now() - this.drawnAt < READING_MS;
    pending.push({ number, edit, hurried, slid });
    return number;
  }

  /** @param {boolean} byHistory */
  navigate(byHistory) {
    this.noteAddress();
    this.send({ do: "Navigate", value: shownAddress(this.root), by_history: byHistory });
  }

  /** A slider that only looks things up. Its edit goes with the next message. @param {any} edit @param {string} param @param {string} scope */
  slide(edit, param, scope) {
    const { pending } = this.tab;
    const last = pending.at(-1)?.slid;
    // The newer move takes a higher number, in case the server has seen the older one.
    this.enqueue(edit, { param, scope });
    if (last?.param === param && last.scope === scope) pending.splice(-2, 1);
    this.addressTimer ||= window.setTimeout(() => {
      this.addressTimer = 0;
      this.writeAddress([]);
      this.changed();
    }, ADDRESS_MS);
  }

  /** Where such a slider stands: null at its start, undefined if its page is not the one open. @param {string} param @param {string} scope */
  position(param, scope) {
    if (scope !== this.reply?.scope) return undefined;
    const text = queryOf(this.address).get(param);
    return text === null || Number.isNaN(Number(text)) ? null : Number(text);
  }

  /** @returns {string} */
  get address() {
    const slid = this.tab.pending.filter(({ slid }) => slid?.scope === this.reply.scope);
    return withMoves(
      this.reply.address,
      slid.map(({ slid, edit }) => [slid?.param ?? "", edit.value]),
    );
  }

  /** Takes back an edit that the server is working on. Replies that may include it no longer count. @param {number} number */
  withdraw(number) {
    const stopped = this.tab.pending.find((pending) => pending.number === number);
    if (!stopped) return;
    stopped.edit = { do: "Withdrawn" };
    this.line = randomName();
    this.tidyFiles();
    this.transmit();
  }

  forget() {
    const [old, page] = [this.tab, shownAddress(this.root).split("?")[0]];
    this.drafts.clear();
    this.tab = { ...newTab(), number: old.pending.at(-1)?.number ?? old.number };
    this.files.forget(this.tab.token);
    this.files = new Files(this.root, this.tab.token, () => this.changed());
    this.line = randomName();
    this.enqueue({ do: "Navigate", value: page });
    this.enqueue({ do: "Forget", tab: old.token });
    this.transmit();
  }

  /** @param {boolean} keepsWork */
  browser(keepsWork) {
    return { root: this.root.href, keeps_work: keepsWork, ...this.files.state };
  }

  /** Stores the tab, and tells the server whatever it has not heard. */
  changed() {
    this.keepsWork = storeTab(this.tab, true);
    const waiting = this.tab.pending.some(({ slid }) => !slid);
    const news = JSON.stringify(this.browser(this.keepsWork)) !== this.told;
    if (this.post && this.tab.work !== null && (news || (waiting && this.answered === this.serial))) this.transmit();
    else this.showState();
  }

  transmit() {
    if (!this.post || !(this.tab.work || this.tab.pending.length)) return;
    this.keepsWork = storeTab(this.tab, true);
    const { token, number, work, pending } = this.tab;
    const browser = this.browser(this.keepsWork);
    this.told = JSON.stringify(browser);
    this.post({ tab: token, line: this.line, serial: ++this.serial, number, work, edits: pending, browser });
    this.showState();
  }

  showState() {
    const busy = this.drawn < this.serial || this.tab.pending.some(({ slid }) => !slid) || this.files.busy;
    document.documentElement.toggleAttribute("data-busy", busy);
    document.documentElement.toggleAttribute("data-restoring", this.restoring);
  }

  /** @param {any} reply */
  receive(reply) {
    const { tab } = this;
    const first = !reply.line && !tab.work && !tab.pending.length;
    if (first && !reply.work) {
      this.navigate(true);
      return this.transmit();
    }
    if (!first && (reply.line !== this.line || reply.number < tab.number)) return;
    const done = tab.pending.filter(({ number }) => number <= reply.number);
    const moved = this.reply && this.reply.place !== reply.place;
    Object.assign(tab, { number: reply.number, work: reply.work, pending: tab.pending.slice(done.length) });
    this.answered = Math.max(this.answered, reply.serial);
    this.reply = reply;
    this.restoring = false;
    this.writeAddress(done);
    this.tidyFiles();
    this.changed();
    if (moved) scrollToTop();
    this.collect(done, new Map(reply.downloads));
  }

  /** Each edit that changed the address is a step for Back. @param {import("./tab.js").Pending[]} done */
  writeAddress(done) {
    const navigates = (/** @type {import("./tab.js").Pending} */ { edit }) => ["Navigate", "Reloaded"].includes(edit.do);
    if (!this.reply || this.tab.pending.some(navigates)) return;
    const addresses = new Map(this.reply.addresses);
    for (const step of done.slice(Math.max(done.findLastIndex(navigates), 0)))
      showAddress(this.root, addresses.get(step.number) ?? this.reply.address, !step.slid && !navigates(step));
    showAddress(this.root, this.address, false);
    this.noteAddress();
  }

  tidyFiles() {
    const chosen = () => this.tab.pending.flatMap(({ edit }) => edit.files?.map((/** @type {any} */ f) => f.id) ?? []);
    if (this.reply) this.files.keepOnly(() => [...this.reply.files, ...chosen()]);
  }

  /** @param {import("./tab.js").Pending[]} done @param {Map<number, string>} downloads */
  async collect(done, downloads) {
    for (const { number, edit } of done) {
      const name = edit.do !== "Withdrawn" && downloads.get(number);
      if (name && !(await this.files.download(number, name))) this.send(edit); // the server restarted in between
    }
  }

  /** @param {string} id */
  supply(id) {
    if (!this.serial) return;
    this.restoring = false; // so that the progress shows
    this.showState();
    this.files.supply(id);
  }

  /** @param {{ line: string, serial: number, number: number }} page */
  pageDrawn({ line, serial, number }) {
    if (line !== this.line && (line || this.serial || this.restoring)) return;
    this.drawn = Math.max(this.drawn, serial);
    this.drawnAt = performance.now();
    for (const listener of this.listeners) listener(number);
    this.showState();
  }
}
