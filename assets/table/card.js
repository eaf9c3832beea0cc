/** @import { Box, Point } from "./camera.js" */
/** @import { Child } from "./dom.js" */
/** @import { Marks } from "./map_painting.js" */
/** @import { Phone } from "./phone.js" */

import { box, button } from "./dom.js";
import { _ } from "./words.js";

/**
 * @typedef {object} CardContent
 * @property {Child[]} body scrolls if it must.
 * @property {Child[]} buttons stay under the thumb.
 * @property {boolean} [isWanted] says that the table waits for this player.
 */

/** A card is what the dock under the map shows: one thing that the player is doing. It also marks the map. */
export class Card {
  /** @param {Phone} phone */
  constructor(phone) {
    this.phone = phone;
    this.state = phone.state;
  }

  /** It is true of a card on which one tap spends something, or gives up the chance to. */
  get offersChoice() {
    return false;
  }

  /** @returns {CardContent} */
  content() {
    return { body: [], buttons: [] };
  }

  /** @returns {Marks} */
  marks() {
    return {};
  }

  /** @returns {Box | undefined} the squares that must stay in view as the dock grows. */
  subject() {
    return undefined;
  }

  /** Asks again what the card would do. It is called as the card opens, and when the game has changed. */
  refresh() {}

  /** @param {Point} _spot @returns {boolean} whether the card has made use of a tap on the map. */
  tap(_spot) {
    return false;
  }

  /** @param {string} label @param {(() => void) | null} commit is null while it cannot be done. */
  cancelOr(label, commit) {
    const { phone } = this;
    return [
      box(
        "row",
        button("aside", () => phone.open(null), _("Cancel")),
        button("primary", phone.canCommit ? commit : null, phone.isSending ? _("Sending…") : label),
      ),
    ];
  }
}
