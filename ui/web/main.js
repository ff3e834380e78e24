// @ts-check
// The page's script. ui/bridge.py hands every component to `mount`.

import { Session } from "../session/web/session.js";
import { mountStage } from "../../core/stage/web/stage.js";
import { mountControls } from "../widgets/web/mount.js";
import { fetchAssets, fetchPlotly } from "./assets.js";

export const start = fetchAssets;

/** @type {Session | undefined} */
let pageSession;

/** @param {any} component @param {URL} root the app's address @returns {any} what to do when it leaves the page */
export function mount({ name, data, parentElement, setStateValue }, root) {
  const session = (pageSession ??= new Session(root));
  const fields = () => JSON.parse(new TextDecoder().decode(data));
  if (name === "stage") return mountStage(parentElement, data, session, fetchPlotly);
  if (name === "controls") return mountControls(parentElement, fields(), session);
  if (name === "outbox") session.connect((message) => setStateValue("message", JSON.stringify(message)));
  if (name === "reply") session.receive(fields());
  if (name === "request") session.supply(fields().id);
  if (name === "drawn") session.pageDrawn(fields());
}
