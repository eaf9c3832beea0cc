/** This module starts the page: it takes the device from the invitation to its seat, as a phone or as the board. */

/** @import { Announcement, Reply } from "./connection.js" */
/** @import { ClosedMessage, WaitingMessage } from "./protocol.js" */

import { Board } from "./board.js";
import { Connection } from "./connection.js";
import * as covers from "./cover.js";
import { button, byId, fill } from "./dom.js";
import { Phone } from "./phone.js";
import { SeatState } from "./state.js";
import { recall, remember } from "./storage.js";
import { _, language, loadWords, preferredLanguage, setLanguage } from "./words.js";

const role = location.pathname === "/tv" ? "board" : "player";
const passKey = role === "board" ? "board-pass" : "player-pass";
const state = new SeatState();
/** @type {WaitingMessage | ClosedMessage | null} The device has no seat, for this reason. */
let unseated = null;
let isLost = false;

const connection = new Connection({
  hello: () => ({
    role,
    name: role === "player" ? recall("name") : "",
    language: language(),
    secret: role === "player" ? recall("secret") : "",
    device_pass: recall(passKey),
  }),
  receive,
  lost: () => {
    isLost = true;
    render();
  },
  late: render,
});
const seat = role === "board" ? new Board(state) : new Phone(state, connection, languageButton);

/** @param {Announcement | Reply} message */
function receive(message) {
  if (message.type === "waiting" || message.type === "closed") unseated = message;
  if (message.type === "waiting" || message.type === "snapshot") isLost = false;
  if (message.type === "waiting") remember(passKey, message.device_pass);
  if (message.type === "snapshot") unseated = null;
  if (message.type === "snapshot" || message.type === "patch") state.take(message);
  if (message.type === "waiting" || !connection.isWanted) state.values.clear();
  if (message.type === "closed" && ["removed", "bad-invitation"].includes(message.code))
    remember(passKey, "");
  seat.receive(message);
  render();
}

function join() {
  unseated = null;
  isLost = false;
  connection.open();
  render();
}

function languageButton() {
  const other = language() === "ja" ? "en" : "ja";
  const change = () => {
    setLanguage(other);
    connection.send({ type: "language", language: other });
    render();
  };
  return button("small plain", change, other === "ja" ? "日本語" : "English");
}

function currentCover() {
  const closed = unseated && unseated.type === "closed" && covers.closedCover(unseated.code, join);
  const status = state.get("status");
  if (closed) return closed;
  if (!connection.isWanted) return recall("secret") ? covers.nameCover(join) : covers.scanCover();
  if (unseated && unseated.type === "waiting" && !isLost) {
    return role === "board" ? covers.boardCodeCover(unseated.code) : covers.waitingCover();
  }
  if (!status) return covers.connectingCover(isLost);
  return status.mode === "dark" && role === "player" ? covers.darkCover() : null;
}

function render() {
  const cover = currentCover();
  byId("cover").hidden = !cover;
  fill(byId("cover"), cover && languageButton(), cover);
  byId("offline").hidden = !isLost || Boolean(cover);
  fill(byId("offline"), _("Connection lost. Reconnecting…"));
  seat.render();
}

/** Takes the secret out of the address, and goes straight back to a seat unless the invitation is a new one. */
function arrive() {
  const secret = location.hash.slice(1);
  const isNewInvitation = secret && secret !== recall("secret");
  if (secret) remember("secret", secret);
  history.replaceState(null, "", location.pathname);
  unseated = null;
  if (role === "board" || (recall(passKey) && !isNewInvitation)) connection.open();
  else connection.close();
  render();
}

window.addEventListener("hashchange", arrive);
setLanguage(preferredLanguage());
loadWords().finally(arrive);
