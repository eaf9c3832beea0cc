/** @import { Point } from "./camera.js" */
/** @import { Marks } from "./map_painting.js" */
/** @import { Phone } from "./phone.js" */
/** @import { SeatAbility, SeatToken, TargetedReply } from "./protocol.js" */

import { around, centreOf } from "./camera.js";
import { Card } from "./card.js";
import { box, element, withAttributes } from "./dom.js";
import { icon } from "./icons.js";
import { face, hint, planNotes, summaryOf, toggle, warning } from "./parts.js";
import { _ } from "./words.js";

/** This card aims an ability, shows what it would do, and uses it. */
export class AimCard extends Card {
  /** @param {Phone} phone @param {SeatToken} user @param {SeatAbility} ability @param {SeatToken} [target] */
  constructor(phone, user, ability, target) {
    super(phone);
    this.user = user;
    this.ability = ability;
    this.takesSpot = ability.aim === "area" || ability.aim === "square";
    this.targets = target && ability.aim === "creatures" ? [target.id] : [];
    /** @type {Point | null} */
    this.at = target && this.takesSpot ? centreOf([...target.at, target.span, target.span]) : null;
    this.level = ability.levels.length ? ability.levels[0].level : null;
    this.choice = 0;
    this.showsText = ability.aim === "self";
    /** @type {TargetedReply | null} */
    this.preview = null;
    this.refusal = "";
    /** The preview is for an earlier aim, and stays only so that the screen does not flicker. */
    this.isStale = true;
  }

  refresh() {
    this.ability = this.state.get("ability", this.ability.id) || this.ability;
    this.targets = this.targets.filter((alias) => this.state.get("token", alias));
    this.phone.connection.preview({ type: "target", ...this.aim() }, (reply) => {
      if (reply.type === "targeted") this.preview = reply;
      this.refusal = reply.type === "refused" ? reply.reason : "";
      this.isStale = false;
      this.phone.render();
    });
  }

  /** @param {Point} spot */
  tap(spot) {
    const token = this.phone.tokenAt(spot, 0.4);
    if (this.takesSpot) this.change({ at: spot });
    else if (token && this.ability.aim === "creatures") this.pick(token.id);
    return true;
  }

  content() {
    const { ability, preview } = this;
    const showText = () => {
      this.showsText = !this.showsText;
      this.phone.render();
    };
    const info = withAttributes(toggle(this.showsText, showText, icon("info")), {
      "aria-label": _("Rules text"),
    });
    const isRepeated = this.showsText && ability.text.startsWith(ability.summary);
    const objection = this.isAimed() ? this.refusal || (preview ? preview.objection : "") : ability.objection;
    const approach = preview && preview.approach;
    const goal = approach && approach.path[approach.path.length - 1];
    const use = () => {
      if (ability.aim === "creatures") this.phone.lastAim = { ability: ability.id, target: this.targets[0] };
      this.phone.commit({ type: "act", start: this.user.at, walk_to: goal, ...this.aim() });
    };
    const label = this.isAimed() ? (preview && preview.label) || ability.name : this.instruction();
    return {
      body: [
        box(
          "row",
          box("grow", element("h2", "", ability.name), !isRepeated && hint(summaryOf(ability))),
          ability.text && info,
        ),
        warning(objection),
        this.caughtChips(),
        ...(approach ? planNotes(approach) : []),
        ...(preview ? preview.notes.map((note) => box("", note)) : []),
        this.showsText && ability.text && element("p", "prose quiet", ability.text),
      ],
      buttons: [
        this.levelChoices(),
        this.effectChoices(),
        this.targetChoices(),
        ...this.cancelOr(label, this.isAimed() && !this.isStale && !objection ? use : null),
      ],
    };
  }

  /** @returns {Marks} */
  marks() {
    const { at, preview, targets } = this;
    if (!preview) return { targets };
    const { squares, candidates, approach } = preview;
    const { span } = this.user;
    if (this.ability.aim === "square") {
      const isAllowed = this.isStale || !(this.refusal || preview.objection);
      return at ? { goal: { box: [Math.floor(at[0]), Math.floor(at[1]), span, span], isAllowed } } : {};
    }
    return {
      goal: approach
        ? { box: [...approach.path[approach.path.length - 1], span, span], isAllowed: true }
        : undefined,
      route: approach ? { squares: approach.path, withinReach: approach.within_reach, span } : undefined,
      threats: approach ? approach.provokes : [],
      area: squares,
      candidates,
      targets: targets.length ? targets : preview.targets.filter((alias) => at || alias !== this.user.id),
      waypoints: at ? [at] : [],
    };
  }

  subject() {
    if (this.at) return around([[...this.at, 0, 0]]);
    const sprite = this.state.get("sprite", this.targets[this.targets.length - 1] || this.user.id);
    return sprite && sprite.disc;
  }

  /** @private */
  aim() {
    const { targets, at, level, choice } = this;
    return { token: this.user.id, ability: this.ability.id, targets, at, level, choice };
  }

  /** @private */
  isAimed() {
    return this.takesSpot ? this.at !== null : this.ability.aim !== "creatures" || this.targets.length > 0;
  }

  /** @private */
  instruction() {
    if (this.ability.aim === "square") return _("Tap where to go");
    return this.takesSpot ? _("Tap the map to aim") : _("Tap a target");
  }

  /** @private */
  mostTargets() {
    return (this.preview || this.ability).most_targets;
  }

  /** @private @param {Partial<Pick<AimCard, "targets" | "at" | "level" | "choice">>} changes */
  change(changes) {
    Object.assign(this, changes);
    this.isStale = true;
    this.refresh();
    this.phone.render();
  }

  /**
   * Picks a creature, or lets it go if it cannot be picked once more. With no room, the oldest pick gives way.
   * @private @param {string} alias
   */
  pick(alias) {
    const { preview, targets } = this;
    const canRepeat = preview && preview.repeats && targets.length < this.mostTargets();
    if (targets.includes(alias) && !canRepeat)
      this.change({ targets: targets.filter((each) => each !== alias) });
    else this.change({ targets: [...targets, alias].slice(-this.mostTargets()) });
  }

  /** Names whom an area would catch, since some may be out of view. @private */
  caughtChips() {
    if (this.ability.aim !== "area" || !this.preview || !this.at) return null;
    const chips = this.preview.targets.map((alias) => {
      const token = this.state.get("token", alias);
      return token && box(token.side === this.user.side ? "chip ally" : "chip", token.name);
    });
    return chips.length ? box("chips", ...chips) : hint(_("Nobody in sight is caught in it."));
  }

  /** @private */
  levelChoices() {
    const choices = this.ability.levels.map(({ level, label }) => {
      // A lower level may take fewer targets.
      const keeps = level > (this.level || 0) ? this.targets.length : this.ability.most_targets;
      return toggle(
        level === this.level,
        () => this.change({ level, targets: this.targets.slice(0, keeps) }),
        label,
      );
    });
    return choices.length > 1 && box("choices", ...choices);
  }

  /** @private */
  effectChoices() {
    const choices = this.ability.choices.map((label, choice) =>
      toggle(choice === this.choice, () => this.change({ choice }), label),
    );
    return choices.length > 1 && box("choices wrapping", ...choices);
  }

  /** Lists whom it can reach, since some are out of view or under another token. @private */
  targetChoices() {
    if (this.ability.aim !== "creatures" || !this.preview) return null;
    const choices = this.preview.candidates.map((alias) => {
      const token = this.state.get("token", alias);
      const picks = this.targets.filter((each) => each === alias).length;
      return (
        token &&
        toggle(
          picks > 0,
          () => this.pick(alias),
          face(this.state, alias),
          token.name,
          picks > 1 && ` ×${picks}`,
        )
      );
    });
    if (!choices.length) return hint(_("Nobody is within its reach."));
    const most = Math.min(this.mostTargets(), this.preview.repeats ? Infinity : choices.length);
    const tally = _("Targets: {picked} of {most}", { picked: this.targets.length, most });
    return box("stack", most > 1 && hint(tally), box("choices", ...choices));
  }
}
