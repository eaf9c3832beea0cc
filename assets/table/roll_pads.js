/** This module has the keys on which a real roll is entered. The system's keyboard would hide the question. */

import { box, button, withAttributes } from "./dom.js";
import { icon } from "./icons.js";
import { warning } from "./parts.js";
import { _ } from "./words.js";

/** A larger die would need more keys than fit, so its face is typed in digits. */
const MOST_SIDES = 20;
const MOST_DIGITS = 3;

/** This pad has a key for each face, and takes the dice one after another. */
export class FacesPad {
  /** @param {number[]} dice @param {() => void} changed */
  constructor(dice, changed) {
    this.dice = dice;
    this.changed = changed;
    /** A die that has not been entered has 0. */
    this.faces = dice.map(() => 0);
    this.current = 0;
    /** These have been typed for the current die, if it is a large one. */
    this.digits = "";
  }

  answer() {
    return this.faces.includes(0) ? null : { faces: this.faces };
  }

  label() {
    if (!this.answer()) return _("Tap your d{sides}", { sides: this.dice[this.current] });
    return this.faces.length > 2 ? _("Send") : _("Send {roll}", { roll: this.faces.join(", ") });
  }

  content() {
    const sides = this.dice[this.current];
    if (sides > MOST_SIDES) return box("stack", this.slots(), this.digitKeys(sides));
    const keys = Array.from({ length: sides }, (_unused, index) => {
      const key = button("", () => this.enter(index + 1), String(index + 1));
      return withAttributes(key, { "aria-pressed": this.faces[this.current] === index + 1 });
    });
    const across = [5, 6, 4].find((count) => sides % count === 0) || 5;
    return box("stack", this.dice.length > 1 && this.slots(), box(`keys faces across-${across}`, ...keys));
  }

  /** @private @param {number} face */
  enter(face) {
    this.digits = "";
    this.faces[this.current] = face;
    if (this.faces.includes(0)) this.current = this.faces.indexOf(0);
    this.changed();
  }

  /** A face is complete once no further digit would fit. All noughts are the highest, as on a d100. @private @param {number} sides */
  digitKeys(sides) {
    /** @param {string} digits */
    const type = (digits) => {
      const face = Number(digits);
      if (digits.length > 1 && digits === String(sides).slice(1) && !face) return this.enter(sides);
      if (face > sides) return;
      if (face && (face * 10 > sides || digits[0] === "0")) return this.enter(face);
      this.digits = digits;
      this.faces[this.current] = face;
      this.changed();
    };
    /** @param {string} digit */
    const key = (digit) => button("", () => type(this.digits + digit), digit);
    const face = this.faces[this.current];
    const next = face && this.faces.includes(0) ? () => this.enter(face) : null;
    return box(
      "keys across-6",
      ...[..."12345"].map(key),
      withAttributes(
        button("", () => type(""), icon("erase")),
        { "aria-label": _("Erase") },
      ),
      ...[..."67890"].map(key),
      this.dice.length > 1 && withAttributes(button("", next, "→"), { "aria-label": _("Next die") }),
    );
  }

  /** @private */
  slots() {
    const slots = this.faces.map((face, index) => {
      const pick = () => {
        this.current = index;
        this.digits = "";
        this.changed();
      };
      const slot = button(face ? "die" : "die empty", pick, face ? String(face) : `d${this.dice[index]}`);
      return withAttributes(slot, { "aria-pressed": index === this.current });
    });
    return box("dice", ...slots);
  }
}

/** This pad takes a total that the player has added up. */
export class TotalPad {
  /** @param {() => readonly number[] | null} totals gives the least and the most. @param {() => void} changed */
  constructor(totals, changed) {
    this.totals = totals;
    this.changed = changed;
    this.digits = "";
    this.isNegative = false;
  }

  answer() {
    return this.digits ? { total: Number(this.digits) * (this.isNegative ? -1 : 1) } : null;
  }

  label() {
    const answer = this.answer();
    if (!answer) return _("Send");
    return this.doubt()
      ? _("Send {roll} anyway", { roll: answer.total })
      : _("Send {roll}", { roll: answer.total });
  }

  /** @returns {string} what is odd about the total that has been typed. */
  doubt() {
    const answer = this.answer();
    const totals = this.totals();
    if (!answer || !totals) return "";
    const [least, most] = totals;
    return answer.total < least || answer.total > most
      ? _("It can be {least} to {most}", { least, most })
      : "";
  }

  content() {
    /** @param {Node | string} label @param {string} digits @param {boolean} isNegative */
    const key = (label, digits, isNegative) => {
      const press = () => {
        this.digits = digits.slice(0, MOST_DIGITS);
        this.isNegative = isNegative;
        this.changed();
      };
      return button("", press, label);
    };
    const { digits, isNegative } = this;
    const typed = (isNegative ? "−" : "") + digits;
    return box(
      "stack",
      box("typed", typed || box("quiet", _("The total of the roll above")), warning(this.doubt())),
      box(
        "keys across-6",
        ...[..."12345"].map((digit) => key(digit, digits + digit, isNegative)),
        withAttributes(key(icon("erase"), digits.slice(0, -1), isNegative && digits !== ""), {
          "aria-label": _("Erase"),
        }),
        ...[..."67890"].map((digit) => key(digit, digits + digit, isNegative)),
        key("±", digits, !isNegative),
      ),
    );
  }
}
