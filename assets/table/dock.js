/** @import { Card } from "./card.js" */

import { box, fill, withAttributes } from "./dom.js";
import { _ } from "./words.js";

/** New buttons ignore taps for this long, so that the second half of a double tap cannot end a turn. */
const HOLD_OFF_MS = 350;
/** A choice comes unasked, and its answer cannot be taken back, so it waits for longer. */
const CHOICE_HOLD_OFF_MS = 700;
const NOTICE_MS = 6000;

/** The dock lies under the thumb. It shows one card, and for a moment what Masume has replied. */
export class Dock {
  /** @param {HTMLElement} place @param {() => void} changed */
  constructor(place, changed) {
    this.place = place;
    this.changed = changed;
    /** @type {Card | null} */
    this.card = null;
    this.notice = "";
    this.noticeTimer = 0;
    this.holdOffTimer = 0;
  }

  /** @param {Card} card @param {boolean} isLate says that a reply is slow to come. */
  show(card, isLate) {
    const { body, buttons, isWanted = false } = card.content();
    if (card !== this.card) {
      this.card = card;
      fill(this.place);
      this.holdOff();
    }
    this.place.classList.toggle("wanted", isWanted);
    const notice = withAttributes(box("notice", isLate ? _("Waiting for the GM") : this.notice), {
      role: "alert",
    });
    fill(this.place, notice, box("card-body", ...body), box("card-buttons", ...buttons));
  }

  /** @param {string} notice */
  tell(notice) {
    this.notice = notice;
    clearTimeout(this.noticeTimer);
    if (!notice) return;
    this.noticeTimer = setTimeout(() => {
      this.notice = "";
      this.changed();
    }, NOTICE_MS);
  }

  holdOff() {
    this.place.classList.add("holding-off");
    clearTimeout(this.holdOffTimer);
    const wait = this.card && this.card.offersChoice ? CHOICE_HOLD_OFF_MS : HOLD_OFF_MS;
    this.holdOffTimer = setTimeout(() => this.place.classList.remove("holding-off"), wait);
  }
}
