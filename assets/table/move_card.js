/** @import { Box, Point } from "./camera.js" */
/** @import { Phone } from "./phone.js" */
/** @import { PlannedReply, SeatOption, SeatStairs, SeatToken } from "./protocol.js" */

import { centreOf, contains } from "./camera.js";
import { Card } from "./card.js";
import { box, button } from "./dom.js";
import { planNotes, toggle, warning } from "./parts.js";
import { _ } from "./words.js";

const MOST_WAYPOINTS = 32;

/** This card plans a move: a tap shows the route, its cost and whom it provokes, and the button makes it. */
export class MoveCard extends Card {
  /** @param {Phone} phone @param {SeatToken} mover @param {Point} goal @param {SeatStairs | null} stairs */
  constructor(phone, mover, goal, stairs) {
    super(phone);
    this.mover = mover;
    this.goal = goal;
    /** The move goes on by these stairs. */
    this.stairs = stairs;
    /** @type {Point[]} */
    this.via = [];
    /** @type {PlannedReply | null} */
    this.plan = null;
    /** @type {SeatOption | undefined} This is taken first, so that the move provokes nobody. */
    this.precaution = undefined;
    /** The move is made as soon as it is planned, unless it provokes anybody or takes a dash. */
    this.goesAtOnce = false;
    this.refusal = "";
    /** The plan is for an earlier tap, and stays only so that the screen does not flicker. */
    this.isStale = true;
  }

  /** @param {Point} square */
  goTo(square) {
    this.change(() => {
      this.goal = square;
      this.stairs = null;
    });
  }

  refresh() {
    this.phone.connection.preview({ type: "plan", ...this.route() }, (reply) => {
      this.plan = reply.type === "planned" ? reply : null;
      this.refusal = reply.type === "refused" ? reply.reason : "";
      this.isStale = false;
      const { plan, precaution, goesAtOnce } = this;
      this.precaution = plan && precaution ? plan.safer.find(({ id }) => id === precaution.id) : undefined;
      this.goesAtOnce = false;
      const isPlain = plan && plan.is_paid_for && !plan.objection && !plan.provokes.length;
      if (goesAtOnce && isPlain && this.phone.canCommit) this.move();
      else this.phone.render();
    });
  }

  content() {
    const { plan, precaution } = this;
    const notes = plan ? planNotes(plan) : [];
    return {
      body: [warning(this.objection()), ...(precaution ? [box("prose", precaution.text)] : notes)],
      buttons: [
        this.precautionChoices(),
        this.floorChoices() || this.waypointRow(),
        ...this.cancelOr(this.label(), this.isStale || this.objection() ? null : () => this.move()),
      ],
    };
  }

  marks() {
    const { plan } = this;
    const { span } = this.mover;
    return {
      reach: true,
      route: plan ? { squares: plan.path, withinReach: plan.within_reach, span } : undefined,
      waypoints: this.via.map(([x, y]) => centreOf([x, y, span, span])),
      goal: { box: this.subject(), isAllowed: this.isStale || !this.objection() },
      threats: plan && !this.precaution ? plan.provokes : [],
    };
  }

  /** @returns {Box} */
  subject() {
    return [this.goal[0], this.goal[1], this.mover.span, this.mover.span];
  }

  /** @private */
  label() {
    const { plan, precaution, stairs } = this;
    const onward = stairs && stairs.floor === null && stairs.label;
    return [precaution && precaution.label, plan ? plan.label : _("Move"), onward]
      .filter(Boolean)
      .join(" → ");
  }

  /** @private */
  move() {
    const { phone, precaution, stairs } = this;
    const { id: token, at: start } = this.mover;
    const goOn = stairs && stairs.floor === null ? () => this.takeStairs() : undefined;
    const move = () => phone.commit({ type: "move", start, ...this.route() }, goOn);
    if (precaution) phone.commit({ type: "act", token, start, option: precaution.id }, move);
    else move();
  }

  /** Goes on by the stairs, now that the character stands on them and sees where they lead. @private */
  takeStairs() {
    const { phone, goal } = this;
    const mover = this.state.get("token", this.mover.id);
    if (!mover || String(mover.at) !== String(goal) || phone.questionCard) return;
    const ways = this.state.all("stairs").filter(({ rect, floor }) => floor !== null && contains(rect, goal));
    if (!ways.length) return phone.dock.tell(_("Ask the GM where this leads."));
    const onward = new MoveCard(phone, mover, goal, ways[0]);
    onward.goesAtOnce = ways.length === 1;
    phone.open(onward);
  }

  /** @private */
  precautionChoices() {
    const choices = (this.plan ? this.plan.safer : []).map((option) => {
      const isPicked = this.precaution !== undefined && this.precaution.id === option.id;
      const pick = () => {
        this.precaution = isPicked ? undefined : option;
        this.phone.render();
      };
      return toggle(isPicked, pick, _("Avoid it: {option}", { option: option.label }));
    });
    return choices.length > 0 && box("choices", ...choices);
  }

  /** @private */
  objection() {
    return this.plan ? this.plan.objection : this.refusal;
  }

  /** @private */
  route() {
    const { stairs, via } = this;
    return { token: this.mover.id, via, to: this.goal, floor: stairs && stairs.floor };
  }

  /** @private @param {() => void} edit */
  change(edit) {
    edit();
    this.isStale = true;
    this.refresh();
    this.phone.render();
  }

  /** @private */
  floorChoices() {
    const ways = this.state.all("stairs").filter((stairs) => contains(stairs.rect, this.goal));
    /** @param {SeatStairs | null} stairs */
    const choice = (stairs) => {
      const pick = () =>
        this.change(() => {
          this.stairs = stairs;
        });
      const isPicked = stairs && this.stairs ? stairs.floor === this.stairs.floor : stairs === this.stairs;
      return toggle(isPicked, pick, stairs ? stairs.label : _("Stay on this floor"));
    };
    return ways.length > 0 && box("choices", ...[null, ...ways].map(choice));
  }

  /** @private */
  waypointRow() {
    const isKept = String(this.via[this.via.length - 1]) === String(this.goal);
    const canKeep = this.plan && !this.objection() && !isKept && this.via.length < MOST_WAYPOINTS;
    const keep = () => this.change(() => this.via.push(this.goal));
    return box(
      "row",
      box("grow quiet", isKept ? _("Now tap where to go next.") : _("Tap another square to change it.")),
      button("small", canKeep ? keep : null, _("Go via here")),
    );
  }
}
