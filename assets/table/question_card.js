/** @import { Phone } from "./phone.js" */
/** @import { AnswerIntent, SeatOption, SeatQuestion } from "./protocol.js" */

import { Card } from "./card.js";
import { box, button, element } from "./dom.js";
import { icon } from "./icons.js";
import { face, optionEntry, rolledLines, toggle } from "./parts.js";
import { FacesPad, TotalPad } from "./roll_pads.js";
import { recall, remember } from "./storage.js";
import { _ } from "./words.js";

/** This card asks for a roll or a choice. A roll opens on the way in which the last one was answered. */
export class QuestionCard extends Card {
  /** @param {Phone} phone @param {SeatQuestion} question */
  constructor(phone, question) {
    super(phone);
    this.question = question;
    const render = () => phone.render();
    this.facesPad = question.dice.length ? new FacesPad(question.dice, render) : null;
    this.totalPad = new TotalPad(() => this.question.totals, render);
    /** The player has picked the group of the option with this id, and is to pick one of its options. */
    this.groupOf = "";
    const usual = recall("roll-entry") || (question.can_roll ? "" : "faces");
    /** @type {FacesPad | TotalPad | null} */
    this.pad = usual && question.is_roll ? (usual === "faces" && this.facesPad) || this.totalPad : null;
  }

  /** @param {SeatQuestion} question @returns {boolean} whether what has been entered still answers it. */
  isFor({ id, dice }) {
    return id === this.question.id && String(dice) === String(this.question.dice);
  }

  get offersChoice() {
    return this.question.options.length > 0;
  }

  tap() {
    return true;
  }

  content() {
    const { question, pad } = this;
    const waiting = this.state.questions.length;
    // Nothing that costs anything lies at the foot, where the thumb has just been.
    const options = this.entries(question.is_roll ? question.options : question.options.slice(1));
    const words = box(
      "grow",
      element("h2", "", question.title),
      question.text && box("prose", question.text),
    );
    const more = waiting > 1 && box("chip waiting", _("{count} more", { count: waiting - 1 }));
    return {
      isWanted: true,
      body: [
        box("row", face(this.state, question.token), words, more),
        !pad && rolledLines(this.state),
        options.length > 0 && box("stack options", ...options),
        pad && box(this.phone.canCommit ? "" : "locked", pad.content()),
      ],
      buttons: question.is_roll ? [this.padChoices(), this.rollButtons()] : [this.passButton()],
    };
  }

  subject() {
    const sprite = this.state.get("sprite", this.question.token);
    return sprite && sprite.disc;
  }

  /** @private @param {Pick<AnswerIntent, "faces" | "total" | "option">} given */
  answer(given) {
    if (!given.option) remember("roll-entry", given.faces ? "faces" : "total" in given ? "total" : "");
    this.phone.commit({ type: "answer", question: this.question.id, ...given });
  }

  /** @private @param {SeatOption} option */
  taking(option) {
    return this.phone.canCommit && !option.objection ? () => this.answer({ option: option.id }) : null;
  }

  /** @private @param {string} id is that of any option of the group, or empty for none. */
  openGroup(id) {
    this.groupOf = id;
    this.phone.dock.holdOff();
    this.phone.render();
  }

  /** A group is one entry until it is picked. @private @param {readonly SeatOption[]} options */
  entries(options) {
    const opened = options.find(({ id }) => id === this.groupOf);
    if (opened) {
      const members = options.filter(({ group }) => group === opened.group);
      return members.map((option) => optionEntry({ ...option, text: "" }, this.taking(option)));
    }
    return options
      .filter((option) => !option.group || option === options.find(({ group }) => group === option.group))
      .map((option) =>
        option.group
          ? optionEntry({ ...option, label: `${option.group}…` }, () => this.openGroup(option.id))
          : optionEntry(option, this.taking(option)),
      );
  }

  /** @private */
  passButton() {
    const [pass] = this.question.options;
    const made = this.groupOf
      ? button("grow pass", () => this.openGroup(""), _("Cancel"))
      : button("grow pass", this.taking(pass), pass.label);
    return box("row", made);
  }

  /** @private */
  padChoices() {
    /** @param {FacesPad | TotalPad} pad @param {string} label */
    const choice = (pad, label) => {
      const pick = () => {
        this.pad = this.pad === pad ? null : pad;
        this.phone.render();
      };
      return toggle(this.pad === pad, pick, label);
    };
    return box(
      "choices",
      this.facesPad && choice(this.facesPad, _("Enter my dice")),
      choice(this.totalPad, _("Enter a total")),
    );
  }

  /** @private */
  rollButtons() {
    const { pad, question } = this;
    const { canCommit } = this.phone;
    const given = pad && pad.answer();
    const rollForMe = canCommit ? () => this.answer({}) : null;
    return box(
      "row",
      question.can_roll && button(pad ? "aside" : "primary", rollForMe, icon("die"), _("Roll for me")),
      pad &&
        button(
          pad === this.totalPad && this.totalPad.doubt() ? "grow" : "primary",
          given && canCommit ? () => this.answer(given) : null,
          this.phone.isSending ? _("Sending…") : pad.label(),
        ),
    );
  }
}
