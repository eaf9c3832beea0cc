/** @import { Point } from "./camera.js" */

import { Card } from "./card.js";
import { box, button, element } from "./dom.js";
import { hint } from "./parts.js";
import { _ } from "./words.js";

/** This card makes the next tap a ping, and teaches the quicker way. */
export class PingCard extends Card {
  /** @param {Point} spot */
  tap(spot) {
    this.phone.ping(spot);
    this.phone.open(null);
    return true;
  }

  content() {
    return {
      body: [
        element("h2", "", _("Tap a place to show everyone")),
        hint(_("You can also hold a finger on the map, at any time.")),
      ],
      buttons: [
        box(
          "row",
          button("grow", () => this.phone.open(null), _("Cancel")),
        ),
      ],
    };
  }
}
