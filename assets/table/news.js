/** @import { SeatLogLine } from "./protocol.js" */

import { box } from "./dom.js";

const MOST_LINES = 3;
const SHOWN_MS = 6000;

/** This shows new lines of the log over the map for a moment, for a table too loud to hear the GM. */
export class News {
  /** @param {HTMLElement} place */
  constructor(place) {
    this.place = place;
    /** @type {Set<number>} */
    this.known = new Set();
  }

  /** @param {SeatLogLine[]} log @param {boolean} isHistory says that none of it has only just happened. */
  follow(log, isHistory) {
    const fresh = isHistory ? [] : log.filter((line) => !this.known.has(line.number));
    this.known = new Set(log.map((line) => line.number));
    for (const line of fresh) {
      // A move by the stairs is told twice in the same words.
      const last = this.place.lastElementChild;
      if (line.total === null && last && last.textContent === line.text) continue;
      const shown = box("row", line.total !== null && box("total", String(line.total)), line.text);
      this.place.append(shown);
      setTimeout(() => shown.remove(), SHOWN_MS);
    }
    for (const old of [...this.place.children].slice(0, -MOST_LINES)) old.remove();
  }
}
