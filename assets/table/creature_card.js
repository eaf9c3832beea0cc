/** @import { Phone } from "./phone.js" */
/** @import { SeatToken, TargetedReply } from "./protocol.js" */

import { AimCard } from "./aim_card.js";
import { Card } from "./card.js";
import { optionCard } from "./confirm_card.js";
import { box, button } from "./dom.js";
import { abilityEntry, conditionChips, hint, identity, optionEntry } from "./parts.js";
import { _ } from "./words.js";

/** This card shows a creature that was tapped, and what the character can do to it. */
export class CreatureCard extends Card {
  /** @param {Phone} phone @param {SeatToken} creature */
  constructor(phone, creature) {
    super(phone);
    this.creature = creature;
    /** @type {TargetedReply | null} */
    this.offers = null;
  }

  refresh() {
    const { character } = this.state;
    const creature = this.state.get("token", this.creature.id);
    if (!creature) return this.phone.open(null);
    this.creature = creature;
    if (!character) return;
    this.phone.connection.preview(
      { type: "target", token: character.id, targets: [creature.id] },
      (reply) => {
        this.offers = reply.type === "targeted" ? reply : null;
        this.phone.render();
      },
    );
  }

  content() {
    const { creature, phone } = this;
    const chips = conditionChips(creature);
    const takeUp = () => phone.connection.send({ type: "focus", token: creature.id });
    return {
      body: [
        box("row", ...identity(this.state, creature)),
        chips.length > 0 && box("chips", ...chips),
        this.entries(),
      ],
      buttons: [
        box(
          "row",
          button("grow", () => phone.open(null), _("Close")),
          creature.own &&
            creature !== this.state.character &&
            button("primary", takeUp, _("Play {name}", { name: creature.name })),
        ),
      ],
    };
  }

  marks() {
    return { candidates: [this.creature.id] };
  }

  subject() {
    const sprite = this.state.get("sprite", this.creature.id);
    return sprite && sprite.disc;
  }

  /** @private */
  entries() {
    const { creature, offers, phone } = this;
    const { character } = this.state;
    if (!offers || !character) return null;
    const abilities = offers.abilities.map((alias) => {
      const ability = this.state.get("ability", alias);
      return (
        ability &&
        abilityEntry(
          ability,
          () => phone.open(new AimCard(phone, character, ability, creature)),
          offers.after_moving.includes(alias),
        )
      );
    });
    const options = offers.options.map((option) =>
      optionEntry(option, () => phone.open(optionCard(phone, character, option, [creature.id]))),
    );
    const entries = [...abilities, ...options];
    return box("stack", hint(offers.objection), entries.length > 0 && box("stack offers", ...entries));
  }
}
