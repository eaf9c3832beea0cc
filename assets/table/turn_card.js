/** @import { Point } from "./camera.js" */
/** @import { Child } from "./dom.js" */
/** @import { SeatCounter, SeatToken, SeatTurn } from "./protocol.js" */

import { AimCard } from "./aim_card.js";
import { contains } from "./camera.js";
import { Card } from "./card.js";
import { doorCard, doorIntent, optionCard } from "./confirm_card.js";
import { box, button, element } from "./dom.js";
import { icon } from "./icons.js";
import { MoveCard } from "./move_card.js";
import { conditionChips, hint, rolledLines } from "./parts.js";
import { _ } from "./words.js";

/** @param {SeatCounter} action */
function actionChip({ label, left, most }) {
  return box(left === 0 ? "chip spent" : "chip", left && most !== 1 ? `${label} ${left}` : label);
}

/** @param {string} classes @param {Parameters<typeof icon>[0]} name @param {string} label @param {(() => void) | null} press */
function tool(classes, name, label, press) {
  return button(`tool ${classes}`, press, icon(name), label);
}

/** @param {SeatToken} from @param {Point} spot */
function arrowTo({ at, span }, [x, y]) {
  const eighths = Math.round((4 * Math.atan2(y - at[1] - span / 2, x - at[0] - span / 2)) / Math.PI);
  // The selector keeps a phone from drawing the arrow as an emoji.
  return `${"→↘↓↙←↖↑↗"[(eighths + 8) % 8]}\ufe0e`;
}

/** This card is shown while the player is doing nothing else: whose turn it is, and what is left of it. */
export class TurnCard extends Card {
  content() {
    const { phone } = this;
    const { character, turn } = this.state;
    const log = tool("", "log", _("Log"), () => phone.openPanel("log"));
    if (!character || !turn) {
      const advice = hint(_("You have no character on this map. The GM can give you one."));
      return { body: [element("h2", "", _("You are watching")), advice], buttons: [box("row", log)] };
    }
    const order = this.state.get("order");
    const endTurn = () =>
      phone.commit({ type: "end-turn", token: character.id, round: order ? order.round : 0 });
    const isFree = this.isFree() && phone.canCommit;
    const chips = [...(order && turn.may_act ? this.budget(turn) : []), ...conditionChips(character)];
    const { down } = character.health;
    const shortcuts =
      isFree && !down
        ? [...this.nextAttack(character, turn), ...this.shortcuts(character)]
        : this.outOfTurn(character, turn);
    return {
      isWanted: turn.may_end_turn && this.isFree(),
      body: [...this.heading(turn), rolledLines(this.state), chips.length > 0 && box("chips", ...chips)],
      buttons: [
        shortcuts.length > 0 && box("choices", ...shortcuts),
        box(
          "row",
          tool("", "sheet", _("Sheet"), () => phone.openPanel("sheet")),
          log,
          tool(isFree && !down ? "primary" : "", "abilities", _("Actions"), () => phone.openPanel("actions")),
          turn.may_end_turn &&
            tool(
              isFree && down ? "primary" : "",
              "endTurn",
              turn.end_label,
              phone.canCommit ? endTurn : null,
            ),
        ),
      ],
    };
  }

  marks() {
    return { reach: this.isFree() };
  }

  /** @private @returns {boolean} whether the character may act, and nothing of the player's waits for the GM. */
  isFree() {
    const { turn } = this.state;
    const status = this.state.get("status");
    return Boolean(turn && turn.may_act && this.phone.isPlaying && status && !status.pending);
  }

  /** @private @param {SeatTurn} turn @returns {Child[]} */
  heading(turn) {
    const order = this.state.get("order");
    const status = this.state.get("status");
    /** @param {string} title @param {string} advice */
    const lines = (title, advice) => [element("h2", "", title), hint(advice)];
    if (!this.phone.isPlaying) return lines(_("The GM has paused play"), _("You can still look and read."));
    if (status && status.pending) return lines(status.pending, "");
    const { character } = this.state;
    const howTo = character && character.health.down ? "" : _("Tap a square to move, or a creature to act.");
    if (!order) return [hint(howTo)];
    if (turn.may_act) return lines(order.own_turn_title, howTo);
    const index = order.rows.findIndex((row) => row.active);
    const acting = this.state.all("token").find((token) => token.active);
    const elsewhere = acting && character && acting.floor !== character.floor && acting.note;
    const isNext = index >= 0 && order.rows[(index + 1) % order.rows.length].own;
    return lines(order.turn_title, [elsewhere, isNext && _("You are next.")].filter(Boolean).join(" · "));
  }

  /** @private @param {SeatTurn} turn */
  budget(turn) {
    return [turn.movement && box("chip", turn.movement), ...turn.actions.map(actionChip)];
  }

  /** Offers the little that can be done out of turn: to take a turn that was put off. @private @param {SeatToken} character @param {SeatTurn} turn */
  outOfTurn(character, turn) {
    const { phone } = this;
    const options =
      turn.may_act || !phone.canCommit ? [] : turn.options.filter(({ objection }) => !objection);
    return options.map((option) =>
      button("small", () => phone.open(optionCard(phone, character, option, [])), option.label),
    );
  }

  /** Keeps the last weapon and its target chosen while an attack is left. @private @param {SeatToken} character @param {SeatTurn} turn */
  nextAttack(character, turn) {
    const { phone } = this;
    const ability = phone.lastAim && this.state.get("ability", phone.lastAim.ability);
    if (!turn.may_attack_again || !phone.lastAim || !ability || ability.token !== character.id) return [];
    const target = this.state.get("token", phone.lastAim.target);
    const aim = () =>
      phone.open(new AimCard(phone, character, ability, target && !target.health.down ? target : undefined));
    return [button("small", aim, _("Attack again: {ability}", { ability: ability.name }))];
  }

  /**
   * Offers the doors beside the character and the stairs under it. Of several doors, the map first shows which is meant.
   * @private @param {SeatToken} character
   */
  shortcuts(character) {
    const { phone } = this;
    const doors = this.state.all("door");
    const underfoot = this.state
      .all("stairs")
      .filter((stairs) => stairs.floor !== null && contains(stairs.rect, character.at));
    return [
      ...doors.map((door) => {
        const work = () => phone.commit(doorIntent(character, door));
        if (doors.length === 1) return button("small", work, door.label);
        const show = () => phone.open(doorCard(phone, character, door));
        return button("small", show, `${arrowTo(character, door.at)} ${door.label}`);
      }),
      ...underfoot.map((stairs) =>
        button("small", () => phone.open(new MoveCard(phone, character, character.at, stairs)), stairs.label),
      ),
    ];
  }
}
