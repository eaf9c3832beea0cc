/** This module keeps what a device must know after a reload. A browser that blocks storage keeps it until then. */

/** @typedef {"language" | "name" | "player-pass" | "board-pass" | "secret" | "roll-entry"} StoredKey */

/** @type {Map<StoredKey, string>} */
const written = new Map();

/**
 * @param {StoredKey} key
 * @returns {string} the value, which is empty if there is none.
 */
export function recall(key) {
  try {
    return localStorage.getItem(`masume.${key}`) || written.get(key) || "";
  } catch (_blocked) {
    return written.get(key) || "";
  }
}

/**
 * @param {StoredKey} key
 * @param {string} value
 */
export function remember(key, value) {
  written.set(key, value);
  try {
    localStorage.setItem(`masume.${key}`, value);
  } catch (_blocked) {
    // `written` holds it.
  }
}
