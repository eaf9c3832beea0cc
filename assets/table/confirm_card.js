/** @import { ChangingIntent, WithoutId } from "./connection.js" */
/** @import { Marks } from "./map_painting.js" */
/** @import { Phone } from "./phone.js" */
/** @import { SeatDoor, SeatOption, SeatToken } from "./protocol.js" */

import { Card } from "./card.js";
import { element } from "./dom.js";
import { hint, warning } from "./parts.js";

/** This card shows a thing that needs no aiming before it is done, since a player cannot undo. */
class ConfirmCard extends Card {
  /**
   * @param {Phone} phone
   * @param {Pick<SeatOption, "label" | "text" | "objection">} words
   * @param {WithoutId<ChangingIntent>} intent
   * @param {Marks} marked
   */
  constructor(phone, words, intent, marked) {
    super(phone);
    this.words = words;
    this.intent = intent;
    this.marked = marked;
  }

  content() {
    const { label, text, objection } = this.words;
    return {
      body: [element("h2", "", label), hint(text), warning(objection)],
      buttons: this.cancelOr(label, objection ? null : () => this.phone.commit(this.intent)),
    };
  }

  marks() {
    return this.marked;
  }
}

/** @param {Phone} phone @param {SeatToken} character @param {SeatOption} option @param {string[]} targets */
export function optionCard(phone, character, option, targets) {
  const { id: token, at: start } = character;
  return new ConfirmCard(
    phone,
    option,
    { type: "act", token, start, option: option.id, targets },
    { targets },
  );
}

/** @param {SeatToken} character @param {SeatDoor} door @returns {WithoutId<ChangingIntent>} */
export function doorIntent(character, door) {
  return { type: "door", token: character.id, at: door.at, open: !door.open };
}

/** @param {Phone} phone @param {SeatToken} character @param {SeatDoor} door */
export function doorCard(phone, character, door) {
  const words = { label: door.label, text: "", objection: "" };
  return new ConfirmCard(phone, words, doorIntent(character, door), {
    goal: { box: [door.at[0] - 0.6, door.at[1] - 0.6, 1.2, 1.2], isAllowed: true },
  });
}
