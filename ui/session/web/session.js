// @ts-check
// The browser's end of ui/session/exchange.py. It owns the work, numbers the edits, and repeats them until they are
// acknowledged. One message is on its way at a time, so a click never interrupts the reading of a file.

import { onReconnect, scrollToTop, serverIsIdle } from "../../web/streamlit_private.js";
import { queryOf, Trail, withMoves } from "./address.js";
import { Files } from "./files.js";
import { offeredFiles, takeSecret } from "./offer.js";
import { newTab, randomName, storedTab, storeTab } from "./tab.js";

const READING_MS = 1000; // a warning that was on screen for less than this has not been read
const WATCH_MS = 2000;
const TEND_MS = 60_000;
const ADDRESS_MS = 150;
const MOST_ADDRESSES = 20;
const DROPPED = 410;
const MOST_CHARACTERS = 500_000; // of an edit. More would fill the tab's storage, and far more close the socket.
const PHONE_PX = 500; // a phone's shorter side is below this, and a tablet's or a projector's above

const isPhone = () => Math.min(screen.width, screen.height) < PHONE_PX;

/** @typedef {import("./tab.js").Pending} Pending */
const navigates = (/** @type {Pending} */ { edit }) => ["Navigate", "Reloaded", "OpenOffered"].includes(edit.do);
const isAction = (/** @type {Pending} */ { slid }) => !slid;

export class Session {
  /** @param {URL} root the app's address */
  constructor(root) {
    const { tab, copyOf } = storedTab();
    this.root = root;
    this.tab = tab;
    tab.offer = takeSecret() ?? tab.offer;
    this.trail = new Trail(root);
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
    if (tab.offer) this.openOffer(tab.offer);
  }

  /** The files become this tab's own, as if they had been chosen in a box. @param {string} secret */
  async openOffer(secret) {
    const { tab } = this;
    const files = await offeredFiles(this.root, secret);
    delete tab.offer;
    if (tab !== this.tab) return; // the user has asked to be forgotten meanwhile
    this.send({ do: "OpenOffered", files: this.files.add(files, Infinity) });
    if (!tab.work) this.transmit();
  }

  /** A reload keeps the address from when it was asked for, and the work may have moved on while it began. */
  resume() {
    for (const pending of this.tab.pending) pending.held = false;
    const [{ type } = { type: "" }] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
    const own = this.tab.addresses.slice(0, type === "reload" ? undefined : 1);
    if (own.includes(this.trail.shown)) this.enqueue({ do: "Reloaded" });
    else this.navigate(type === "back_forward");
  }

  noteAddress() {
    this.tab.addresses = [...new Set([this.trail.shown, ...this.tab.addresses])].slice(0, MOST_ADDRESSES);
  }

  watchThePage() {
    addEventListener("popstate", () => this.travelled());
    // A file that is still being stored would be lost, so the browser asks first.
    addEventListener("beforeunload", (event) => this.files.shelf.writes && event.preventDefault());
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

  /** Components mount in any order, so a reply may have come already. @param {(message: object) => void} post */
  connect(post) {
    this.post = post;
    if (this.restoring || this.serial || this.tab.pending.some(isAction)) this.transmit();
  }

  /** Returns the edit's number. @param {any} edit */
  send(edit) {
    this.finishDrafts();
    const { length } = JSON.stringify(edit);
    const number = this.enqueue(length > MOST_CHARACTERS ? { do: "TooLong", length, most: MOST_CHARACTERS } : edit);
    this.changed();
    return number;
  }

  /**
   * A question over plain HTTP, which changes no work. There may be no answer.
   * @param {string} route @param {object} question @returns {Promise<Uint8Array<ArrayBuffer> | undefined>}
   */
  async ask(route, question) {
    try {
      const request = { method: "POST", body: JSON.stringify(question), headers: { "X-Logitlab-Tab": this.reply.ticket } };
      const response = await fetch(new URL(`./${route}`, this.root), request);
      if (response.status === DROPPED && this.drawn >= this.serial) this.transmit(); // which restores the tab
      return response.status === 200 ? new Uint8Array(await response.arrayBuffer()) : undefined;
    } catch {
      return undefined; // the line is down
    }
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
    this.finishDrafts();
    this.enqueue(this.navigation(byHistory));
    this.trail.follow();
    this.changed();
  }

  /** @param {boolean} byHistory */
  navigation(byHistory) {
    this.noteAddress();
    return {
      do: "Navigate",
      value: this.trail.shown,
      by_history: byHistory,
      mark: byHistory ? this.trail.mark : "",
      new_to_phone: isPhone() && !this.trail.isOwn,
    };
  }

  /** Back counts from the last thing done, whose step may not be in the history yet. Until it is, Back is held. */
  travelled() {
    this.finishDrafts();
    const { pending } = this.tab;
    const held = pending.find(({ held }) => held);
    const stepsToCome = pending.slice(pending.findLastIndex(navigates) + 1).some(isAction);
    if (held && this.ready.length === 0) {
      Object.assign(held, { edit: this.navigation(true), held: false });
      this.trail.follow();
    } else if (!held && this.trail.stepsBack > 0 && stepsToCome) {
      this.enqueue(this.navigation(true));
      pending[pending.length - 1].held = true;
    } else if (!held) this.navigate(true);
    this.changed();
  }

  /** The edits that can be sent. */
  get ready() {
    const held = this.tab.pending.findIndex(({ held }) => held);
    return this.tab.pending.slice(0, held < 0 ? undefined : held);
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
    // On a first visit the server makes the first edit itself, from the address.
    if (!this.tab.work && !this.tab.pending.length) this.enqueue({ do: "Withdrawn" });
    const stopped = this.tab.pending.find((pending) => pending.number === number);
    if (!stopped) return;
    stopped.edit = { do: "Withdrawn" };
    this.line = randomName();
    this.tidyFiles();
    this.transmit();
  }

  forget() {
    const [old, page] = [this.tab, this.trail.shown.split("?")[0]];
    this.drafts.clear();
    dispatchEvent(new Event("logitlab-forget"));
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
    const waiting = this.ready.some(isAction);
    const news = JSON.stringify(this.browser(this.keepsWork)) !== this.told;
    if (this.post && this.tab.work !== null && (news || (waiting && this.answered === this.serial))) this.transmit();
    else this.showState();
  }

  transmit() {
    if (!this.post || !(this.tab.work || this.tab.pending.length)) return;
    this.keepsWork = storeTab(this.tab, true);
    const { token, number, work } = this.tab;
    const browser = this.browser(this.keepsWork);
    this.told = JSON.stringify(browser);
    this.post({ tab: token, line: this.line, serial: ++this.serial, number, work, edits: this.ready, browser });
    this.showState();
  }

  showState() {
    const busy = this.drawn < this.serial || this.tab.pending.some(isAction) || this.files.busy || !!this.tab.offer;
    document.documentElement.toggleAttribute("data-busy", busy);
    document.documentElement.toggleAttribute("data-restoring", this.restoring || !!this.tab.offer);
  }

  /** @param {any} reply */
  receive(reply) {
    const { tab } = this;
    const first = !reply.line && !tab.work && !tab.pending.length;
    if (first && !reply.work) {
      this.navigate(true);
      return this.transmit();
    }
    if (reply.line === this.line && !reply.work) return this.reveal(); // the page says why it cannot be opened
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
    if (this.drawn >= reply.serial) for (const listener of this.listeners) listener(reply.number);
    this.collect(done, new Map(reply.downloads));
  }

  /** Each edit that changed the address is a step for Back. @param {Pending[]} done */
  writeAddress(done) {
    const { trail, reply } = this;
    const next = this.tab.pending.find(navigates);
    if (!reply || (next && !(next.held && done.length))) return;
    const back = next ? trail.stepsBack : 0;
    if (next) trail.rejoin();
    for (const step of done.slice(Math.max(done.findLastIndex(navigates), 0))) {
      const [, address, mark] = reply.addresses.find((/** @type {any[]} */ [n]) => n === step.number) ?? [];
      if (address) trail.write(address, mark, isAction(step) && !navigates(step));
    }
    if (!next) trail.write(this.address, reply.mark, false);
    this.noteAddress();
    if (back > 0) history.go(-back);
    else if (next) this.travelled();
  }

  tidyFiles() {
    const chosen = () => this.tab.pending.flatMap(({ edit }) => edit.files?.map((/** @type {any} */ f) => f.id) ?? []);
    if (this.reply) this.files.keepOnly(() => [...this.reply.files, ...chosen()]);
  }

  /** @param {Pending[]} done @param {Map<number, string>} downloads */
  async collect(done, downloads) {
    for (const { number, edit } of done) {
      const name = edit.do !== "Withdrawn" && downloads.get(number);
      if (name && !(await this.files.download(number, name))) this.send(this.files.givesUp ? { do: "Undelivered" } : edit);
    }
  }

  /** @param {string} id */
  supply(id) {
    if (!this.serial) return;
    this.reveal(); // so that the progress shows
    this.files.supply(id);
  }

  reveal() {
    this.restoring = false;
    this.showState();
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
