/** This module builds what is above the map: the player's own character, and the turn order. */

/** @import { Phone } from "./phone.js" */
/** @import { SeatOrderRow } from "./protocol.js" */

import { box, button, element, withAttributes } from "./dom.js";
import { face, identity } from "./parts.js";
import { _ } from "./words.js";

/** Shows the character that the dock is about, and the faces of the player's others. @param {Phone} phone */
export function characterBar(phone) {
  const { state, shownCharacter: character } = phone;
  const status = state.get("status");
  if (!character) return [element("b", "identity one-line", status && status.name)];
  const others = state.all("token").filter((token) => token.own && token !== character);
  return [
    button("identity", () => phone.openPanel(phone.panel ? null : "sheet"), ...identity(state, character)),
    ...others.map(({ id, name }) => {
      const takeUp = button(
        "turn",
        () => phone.connection.send({ type: "focus", token: id }),
        face(state, id),
      );
      return withAttributes(takeUp, { "aria-label": _("Play {name}", { name }) });
    }),
  ];
}

/** Shows what that character has left to spend, such as MP. @param {Phone} phone */
export function poolsBar({ state, shownCharacter }) {
  const sheet = shownCharacter && state.get("sheet", shownCharacter.id);
  const pools = (sheet ? sheet.pools : []).map(({ label, value }) =>
    box("", label, " ", element("b", "", value)),
  );
  return pools.length > 0 && box("pools", ...pools);
}

/** Shows each turn as a face. A tap on one finds that creature. @param {Phone} phone */
export function orderBar(phone) {
  const { state } = phone;
  const order = state.get("order");
  if (!order) return [];
  /** @param {SeatOrderRow} row */
  const turn = ({ name, tokens, active, own }) => {
    const token = tokens.length ? state.get("token", tokens[0]) : undefined;
    const made = button(
      `turn ${active ? "active" : ""} ${own ? "own" : ""}`,
      token ? () => phone.inspect(token) : null,
      face(state, tokens[0]),
      active && element("span", "one-line", name),
    );
    return withAttributes(made, { "aria-label": name, "aria-current": active });
  };
  const round = order.round > 0 && box("round-number", _("Round"), element("b", "", String(order.round)));
  return [round, ...order.rows.map(turn)];
}
