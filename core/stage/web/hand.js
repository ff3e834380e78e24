// @ts-check
// What the stage shows while a dial or a point is held, and until the server has drawn the result.

import { glimpsedStage, Turns } from "./glimpses.js";

const PREFETCH_MS = 400;
const MOUNT_MS = 150; // a stage is unpacked a moment after its page counts as drawn

export class Hand {
  /** @param {import("./stage.js").Stage} stage @param {import("./stage.js").Session} session */
  constructor(stage, session) {
    this.stage = stage;
    this.session = session;
    this.held = false;
    /** Counts the times that the stage has gone back to its own run, so that a late answer is dropped. */
    this.era = 0;
    /** The rate under the hand. @type {number | null} */
    this.rate = null;
    /** @type {any} */
    this.ladder = null;
    this.ladders = new Turns();
    this.trials = new Turns();
    this.timer = 0;
    addEventListener("logitlab-dial", (event) => this.dialled(/** @type {CustomEvent} */ (event).detail));
    session.listeners.add(() => setTimeout(() => this.finish(), MOUNT_MS));
  }

  /** Whether what is on screen is ahead of the server's stage. */
  get isAhead() {
    return this.held || this.session.tab.pending.some(({ slid }) => !slid);
  }

  /** @param {{ phase: string, edit: any }} dial */
  dialled({ phase, edit }) {
    if (!this.stage.root.isConnected || !this.stage.own) return;
    if (phase === "released") return this.release();
    const hasLadder = edit.name === "learning_rate" && this.stage.own.ladder;
    if (hasLadder) this.fetchLadder();
    if (phase !== "moved") return;
    this.stage.toEnd();
    if (!hasLadder) return this.tryOut(edit);
    this.held = true;
    this.rate = edit.value;
    this.showRung();
  }

  /** Fades the charts while they cannot follow the hand. @param {boolean} isBehind */
  markBehind(isBehind) {
    this.stage.root.classList.toggle("ll-behind", isBehind);
  }

  /** The server's stage has arrived. A dataset's first ladder is fetched at once, and later ones when a hand comes near. @param {boolean} sameSubject */
  loaded(sameSubject) {
    if (!sameSubject) clearTimeout(this.timer);
    if (!sameSubject) this.timer = window.setTimeout(() => this.fetchLadder(), PREFETCH_MS);
    if (this.rate !== null && this.held) this.fetchLadder();
  }

  fetchLadder() {
    this.ladders.take(async () => {
      const { own, root } = this.stage;
      if (!own.ladder || own.ladder === this.ladder?.ladder || !root.isConnected) return;
      this.ladder = (await glimpsedStage(this.session, { type: "Ladder" }, root)) ?? this.ladder;
      if (this.held) this.showRung();
    });
  }

  showRung() {
    const { ladder, rate, stage } = this;
    if (rate === null) return;
    this.markBehind(ladder?.ladder !== stage.own.ladder);
    if (ladder?.ladder !== stage.own.ladder) return;
    const rung = ladder.sliders[0].values.findIndex((/** @type {number} */ own) => Math.abs(own / rate - 1) < 1e-5);
    if (rung < 0) stage.display(stage.own); // a typed rate is no rung
    else stage.displayRung(ladder, rung);
  }

  /** Shows the stage as it would be after this edit. @param {any} edit */
  tryOut(edit) {
    const { era, session, stage } = this;
    this.held = true;
    this.rate = null;
    this.trials.take(async () => {
      if (!this.held) return;
      const pending = session.tab.pending.map(({ number, edit }) => [number, edit]);
      const spec = await glimpsedStage(session, { type: "Trial", pending, edit }, stage.root);
      if (era !== this.era || this.rate !== null) return;
      this.markBehind(!spec && edit.do === "Set");
      if (spec) stage.display({ ...spec, scope: stage.own.scope }, true);
    });
  }

  release() {
    this.held = false;
    if (this.session.drawn >= this.session.serial) this.finish();
  }

  /** Goes back to the server's stage, if that has caught up. */
  finish() {
    if (this.isAhead || !this.stage.own) return;
    this.era++;
    this.rate = null;
    this.markBehind(false);
    this.stage.panels.forEach((panel) => panel.echoes.clear());
    if (this.stage.spec !== this.stage.own) this.stage.display(this.stage.own);
  }
}
