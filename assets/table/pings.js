/** @import { Box, Point } from "./camera.js" */
/** @import { Painter } from "./painter.js" */
/** @import { PingMessage } from "./protocol.js" */

import { COLOURS } from "./painter.js";

const PING_MS = 3000;
const RIPPLE_MS = 1000;

/** These are the spots that people have just pointed at. */
export class Pings {
  constructor() {
    /** @type {(PingMessage & { since: number })[]} */
    this.live = [];
  }

  /** @param {PingMessage} ping */
  add(ping) {
    this.live.push({ ...ping, since: performance.now() });
  }

  /**
   * Draws each ping. One that is out of view ripples at the nearest edge, with a line toward its spot.
   * @param {Painter} painter
   * @param {Box} view
   * @returns {boolean} whether another frame is needed.
   */
  paint(painter, [left, top, width, height]) {
    const now = performance.now();
    this.live = this.live.filter((ping) => now - ping.since < PING_MS);
    for (const { at, name, since } of this.live) {
      /** @type {Point} */
      const spot = [
        Math.max(left + 0.5, Math.min(left + width - 0.5, at[0])),
        Math.max(top + 0.5, Math.min(top + height - 0.5, at[1])),
      ];
      const spread = ((now - since) % RIPPLE_MS) / RIPPLE_MS;
      painter.context.globalAlpha = 1 - spread;
      painter.ring(spot, 0.3 + spread * 1.3, COLOURS.accent, 4);
      painter.context.globalAlpha = 1;
      painter.line([spot, at], COLOURS.accent, 3);
      painter.ring(spot, 0.2, COLOURS.accent, 4);
      if (name) painter.badge([spot[0], spot[1] + (spot[1] - top > 1.5 ? -0.8 : 0.8)], name, COLOURS.accent);
    }
    return this.live.length > 0;
  }
}
