/** This module words the page's own text. Whatever tells of the game arrives already worded. */

import { recall, remember } from "./storage.js";

/** @typedef {"en" | "ja"} Language */

/** @type {Record<string, string>} */
let translations = {};
/** @type {Language} */
let current = "en";

export function language() {
  return current;
}

/** @returns {Language} the language that was chosen on this device, or else the browser's. */
export function preferredLanguage() {
  return (recall("language") || navigator.language).startsWith("ja") ? "ja" : "en";
}

/** @param {Language} chosen */
export async function setLanguage(chosen) {
  translations = chosen === "en" ? {} : await (await fetch(`/${chosen}.json`)).json();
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
  return (translations[text] || text).replace(/\{(\w+)\}/g, (_field, name) => String(fields[name]));
}
