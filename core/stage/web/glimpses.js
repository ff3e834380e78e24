// @ts-check
// Asks ui/player/glimpses.py while the hand is moving. No answer is no fault: the change then shows on release.

import { inflate, themeOf, unpack } from "./payload.js";

/** @typedef {import("./stage.js").Session} Session */

const GAP_MS = 30; // between questions of one kind, which spares a server that a whole class is using

/** @param {Session} session @param {object} question */
export const glimpse = (session, question) => session.ask("glimpse", question);

/** The same, for a question whose answer is a stage. @param {Session} session @param {object} question @param {Element} place */
export async function glimpsedStage(session, question, place) {
  const packed = await glimpse(session, question);
  return packed && unpack(await inflate(packed), themeOf(place));
}

/** Does one thing at a time, and of those that wait only the latest. */
export class Turns {
  constructor() {
    /** @type {(() => Promise<void>) | null} */
    this.next = null;
    this.busy = false;
  }

  /** @param {() => Promise<void>} task */
  async take(task) {
    this.next = task;
    if (this.busy) return;
    this.busy = true;
    try {
      while (this.next) {
        const now = this.next;
        this.next = null;
        await Promise.all([now(), new Promise((later) => setTimeout(later, GAP_MS))]);
      }
    } finally {
      this.busy = false;
    }
  }
}
