/** This module builds the small pieces that several screens share. */

/** @import { Child } from "./dom.js" */
/** @import { PlannedReply, SeatAbility, SeatOption, SeatToken } from "./protocol.js" */
/** @import { SeatState } from "./state.js" */

import { box, button, element, withAttributes } from "./dom.js";
import { pictureAddress } from "./pictures.js";
import { _ } from "./words.js";

const LOW_HEALTH = 0.34;

/** @param {SeatState} state @param {string | undefined} alias */
export function face(state, alias) {
  const found = alias && state.get("face", alias);
  if (!found) return box("face unseen", "?");
  return box("face", withAttributes(element("img", ""), { src: pictureAddress(found.picture), alt: "" }));
}

/** A creature's face, name and health. @param {SeatState} state @param {SeatToken} token */
export function identity(state, token) {
  const { fraction, text } = token.health;
  const bar = box("");
  bar.style.width = `${Math.round(100 * (fraction || 0))}%`;
  const words = box("row", element("b", "grow one-line", token.name), text && element("span", "", text));
  const health = fraction !== null && box(fraction < LOW_HEALTH ? "health low" : "health", bar);
  return [face(state, token.id), box("grow", words, health)];
}

/** @param {SeatToken} token */
export function conditionChips(token) {
  const chips = token.conditions.map((condition) => box("chip condition", condition.name));
  return token.note ? [...chips, box("chip", token.note)] : chips;
}

/** Shows the damage and the healing that the player has rolled, until they are applied. @param {SeatState} state */
export function rolledLines(state) {
  const rolled = /** @type {string[]} */ ([]).concat(...state.all("turn").map((turn) => turn.rolled));
  const lines = rolled.map((text) => {
    const [total, working = ""] = text.split("\n");
    return box("", element("b", "", total), hint(working));
  });
  return lines.length > 0 && box("rolled", ...lines);
}

/** @param {boolean} isOn @param {() => void} press @param {...Child} children */
export function toggle(isOn, press, ...children) {
  return withAttributes(button("small", press, ...children), { "aria-pressed": isOn });
}

/** @param {string} name @param {string} detail @param {boolean} isReady @param {(() => void) | null} press */
function entry(name, detail, isReady, press) {
  const words = box("grow", box("", name), detail && box("quiet", detail));
  return button(isReady ? "entry" : "entry unready", press, words);
}

/** No line of it breaks between a distance and its unit. @param {SeatAbility} ability */
export function summaryOf(ability) {
  return ability.summary.replace(/(\d) ft\b/g, "$1\u00a0ft");
}

/** @param {SeatAbility} ability @param {() => void} press @param {boolean} [takesMove] */
export function abilityEntry(ability, press, takesMove) {
  const summary = ability.summary === ability.name ? "" : summaryOf(ability);
  const made = entry(ability.name, summary, ability.ready && !ability.objection, press);
  if (takesMove) made.append(box("chip move-first", _("Move first")));
  return made;
}

/** The first notes of a plan name whom it provokes. @param {PlannedReply} plan */
export function planNotes(plan) {
  return plan.notes.map((note, index) => box(index < plan.provokes.length ? "warning" : "", note));
}

/** @param {SeatOption} option @param {(() => void) | null} press */
export function optionEntry(option, press) {
  const made = entry(option.label, option.objection || option.text, !option.objection, press);
  return option.ticked === null ? made : withAttributes(made, { "aria-pressed": option.ticked });
}

/** @param {string} text */
export function warning(text) {
  return text && element("p", "warning", text);
}

/** @param {string} text */
export function hint(text) {
  return text && element("p", "quiet", text);
}
