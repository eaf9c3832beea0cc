/** This module builds the three lists that open over the map: the actions, the sheet and the log. */

/** @import { Child } from "./dom.js" */
/** @import { Phone } from "./phone.js" */
/** @import { SeatAbility, SeatCounter, SeatFigure, SeatLogLine, SeatSheet, SeatToken } from "./protocol.js" */
/** @import { SeatState } from "./state.js" */

import { AimCard } from "./aim_card.js";
import { optionCard } from "./confirm_card.js";
import { box, element, withAttributes } from "./dom.js";
import { abilityEntry, hint, optionEntry } from "./parts.js";
import { _ } from "./words.js";

/** @typedef {"actions" | "sheet" | "log"} PanelName */

const MOST_PIPS = 8;

/** @param {string} title @param {Child[]} children @param {string} [classes] */
function section(title, children, classes = "") {
  return children.length > 0 && box("", element("h3", "", title), box(classes, ...children));
}

/** @param {SeatState} state @param {string[]} aliases */
function abilitiesOf(state, aliases) {
  return /** @type {SeatAbility[]} */ (aliases.map((alias) => state.get("ability", alias)).filter(Boolean));
}

/** @param {Phone} phone @param {SeatToken} character @param {SeatSheet} sheet */
function actionsPanel(phone, character, sheet) {
  const { state } = phone;
  /** @type {Map<string, HTMLElement[]>} */
  const groups = new Map();
  /** @param {string} title @param {HTMLElement} entry */
  const add = (title, entry) => groups.set(title, [...(groups.get(title) || []), entry]);
  for (const { title, abilities } of sheet.sections) {
    for (const ability of abilitiesOf(state, abilities).filter(({ aim }) => aim !== "passive")) {
      const aim = () => phone.open(new AimCard(phone, character, ability));
      add(title, abilityEntry(ability, aim));
    }
  }
  for (const option of state.turn ? state.turn.options : []) {
    const confirm = () => phone.open(optionCard(phone, character, option, []));
    add(option.group || _("Other actions"), optionEntry(option, confirm));
  }
  const sections = [...groups].map(([title, entries]) => section(title, entries, "pairs"));
  return box("panel-body actions", ...sections);
}

/** @param {SeatFigure[]} figures */
function figureTiles(figures) {
  const tiles = figures.map(({ label, value }) =>
    box("figure", box("quiet", label), element("b", "", value)),
  );
  return tiles.length > 0 && box("figures", ...tiles);
}

/** @param {SeatFigure} figure */
function figureLine({ label, value }) {
  return box("line", element("b", "", label), " ", element("span", "quiet", value));
}

/** @param {SeatCounter} counter */
function counterLine({ label, left, most }) {
  const text = [left === null ? "?" : left, most].filter((part) => part !== null).join(" / ");
  const name = box("grow", label);
  if (left === null || !most || most > MOST_PIPS || left > most)
    return box("line row", name, element("b", "", text));
  const pips = Array.from({ length: most }, (_unused, index) => box(index < left ? "pip full" : "pip"));
  return box("line row", name, withAttributes(box("pips", ...pips), { role: "img", "aria-label": text }));
}

/** @param {{ name: string, text: string }} described */
function description({ name, text }) {
  return box("line", element("b", "", name), text && element("p", "prose quiet", text));
}

/** @param {SeatState} state @param {SeatToken} character @param {SeatSheet} sheet */
function sheetPanel(state, character, sheet) {
  return box(
    "panel-body sheet",
    element("h2", "", sheet.name),
    hint(sheet.subtitle),
    figureTiles(sheet.figures),
    section(_("Conditions"), character.conditions.map(description)),
    section(_("Resources"), sheet.counters.map(counterLine)),
    sheet.scores.length > 0 && section(sheet.scores_title, [figureTiles(sheet.scores)]),
    ...sheet.details.map(figureLine),
    section(_("Items"), sheet.items.map(figureLine)),
    ...sheet.sections.map(({ title, abilities }) =>
      section(title, abilitiesOf(state, abilities).map(description)),
    ),
  );
}

/** @param {SeatLogLine} line */
function logLine({ text, total }) {
  return box("line row", box("total", total !== null && String(total)), box("grow", text));
}

/** @param {Phone} phone @param {PanelName} name */
export function panelBody(phone, name) {
  const { state } = phone;
  const { character, log } = state;
  const sheet = character && state.get("sheet", character.id);
  if (name === "log" || !sheet) {
    const lines = log.length ? log.map(logLine).reverse() : [hint(_("Nothing has happened yet."))];
    return box("panel-body from-below", ...lines);
  }
  return name === "sheet" ? sheetPanel(state, character, sheet) : actionsPanel(phone, character, sheet);
}
