/** @import { Phone } from "./phone.js" */
/** @import { AnswerIntent, SeatQuestion } from "./protocol.js" */

import { Card } from "./card.js";
import { box, button, element } from "./dom.js";
import { icon } from "./icons.js";
import { face, optionEntry, toggle } from "./parts.js";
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
    this.facesPad = FacesPad.takes(question.dice) ? new FacesPad(question.dice, render) : null;
    this.totalPad = new TotalPad(render);
    const usual = recall("roll-entry") || (question.can_roll ? "" : "faces");
    /** @type {FacesPad | TotalPad | null} */
    this.pad = usual && question.is_roll ? (usual === "faces" && this.facesPad) || this.totalPad : null;
  }

  /** @param {SeatQuestion} question @returns {boolean} whether what has been entered still answers it. */
  isFor({ id, dice }) {
    return id === this.question.id && String(dice) === String(this.question.dice);
  }

  tap() {
    return true;
  }

  content() {
    const { question, pad } = this;
    const waiting = this.state.questions.length;
    const options = question.options.map((option) =>
      optionEntry(
        option,
        this.phone.canCommit && !option.objection ? () => this.answer({ option: option.id }) : null,
      ),
    );
    const words = box(
      "grow",
      element("h2", "", question.title),
      question.text && box("prose", question.text),
    );
    return {
      isWanted: true,
      body: [
        box("row", face(this.state, question.token), words, waiting > 1 && box("chip", `+${waiting - 1}`)),
        options.length > 0 && box("stack", ...options),
        pad && pad.content(),
      ],
      buttons: question.is_roll ? [this.padChoices(), this.rollButtons()] : [],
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
      pad && button("primary", given && canCommit ? () => this.answer(given) : null, pad.label()),
    );
  }
}
