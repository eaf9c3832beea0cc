/** This module words the page's own text. Whatever tells of the game arrives already worded. */

import { recall, remember } from "./storage.js";

/** @typedef {"en" | "ja"} Language */

/** @type {Record<string, string>} */
let japanese = {};
/** @type {Language} */
let current = "en";

export function language() {
  return current;
}

/** @returns {Language} the language that was chosen on this device, or else the browser's. */
export function preferredLanguage() {
  return (recall("language") || navigator.language).startsWith("ja") ? "ja" : "en";
}

/** Fetches the translations once, so that the language can still be changed while Masume is out of reach. */
export async function loadWords() {
  japanese = await (await fetch("/ja.json")).json();
}

/** @param {Language} chosen */
export function setLanguage(chosen) {
  current = chosen;
  document.documentElement.lang = chosen;
  remember("language", chosen);
}

/**
 * Translates a text and fills its fields. `packaging/messages.py` puts each such text in the catalogue.
 * @param {string} text
 * @param {Record<string, string | number>} [fields]
 */
export function _(text, fields = {}) {
  return ((current === "ja" && japanese[text]) || text).replace(/\{(\w+)\}/g, (_field, name) =>
    String(fields[name]),
  );
}
