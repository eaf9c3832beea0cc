/** @import { Box, Point } from "./camera.js" */
/** @import { Phone } from "./phone.js" */
/** @import { PlannedReply, SeatStairs, SeatToken } from "./protocol.js" */

import { centreOf, contains } from "./camera.js";
import { Card } from "./card.js";
import { box, button } from "./dom.js";
import { toggle, warning } from "./parts.js";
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
      this.phone.render();
    });
  }

  content() {
    const { plan } = this;
    const move = () => this.phone.commit({ type: "move", start: this.mover.at, ...this.route() });
    const notes = plan ? plan.notes.map((note) => box(plan.provokes.length ? "warning" : "", note)) : [];
    return {
      body: [warning(this.objection()), ...notes],
      buttons: [
        this.floorChoices() || this.waypointRow(),
        ...this.cancelOr((plan && plan.label) || _("Move"), this.isStale || this.objection() ? null : move),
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
      threats: plan ? plan.provokes : [],
    };
  }

  /** @returns {Box} */
  subject() {
    return [this.goal[0], this.goal[1], this.mover.span, this.mover.span];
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
      const isPicked = (stairs && stairs.floor) === (this.stairs && this.stairs.floor);
      return toggle(isPicked, pick, stairs ? stairs.label : _("Stay on this floor"));
    };
    return ways.length > 0 && box("choices", ...[null, ...ways].map(choice));
  }

  /** @private */
  waypointRow() {
    const isKept = String(this.via[this.via.length - 1]) === String(this.goal);
    const canKeep = this.plan && !isKept && this.via.length < MOST_WAYPOINTS;
    const keep = () => this.change(() => this.via.push(this.goal));
    return box(
      "row",
      box("grow quiet", isKept ? _("Now tap where to go next.") : _("Tap another square to change it.")),
      button("small", canKeep ? keep : null, _("Go via here")),
    );
  }
}
