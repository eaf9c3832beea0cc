/** @import { Point } from "./camera.js" */
/** @import { Card } from "./card.js" */
/** @import { Announcement, ChangingIntent, Connection, Reply, WithoutId } from "./connection.js" */
/** @import { PanelName } from "./panels.js" */
/** @import { SeatToken } from "./protocol.js" */
/** @import { SeatState } from "./state.js" */

import { centreOf } from "./camera.js";
import { doorCard } from "./confirm_card.js";
import { CreatureCard } from "./creature_card.js";
import { Dock } from "./dock.js";
import { box, button, byId, fill, withAttributes } from "./dom.js";
import { distance } from "./gestures.js";
import { icon } from "./icons.js";
import { MapView } from "./map_view.js";
import { MoveCard } from "./move_card.js";
import { News } from "./news.js";
import { panelBody } from "./panels.js";
import { toggle } from "./parts.js";
import { PingCard } from "./ping_card.js";
import { QuestionCard } from "./question_card.js";
import { characterBar, orderBar, poolsBar } from "./top_bar.js";
import { TurnCard } from "./turn_card.js";
import { _ } from "./words.js";

/** A tap this near to a door's middle, in squares, means the door and not the square beside it. */
const DOOR_RADIUS = 0.3;
const REFRESH_MS = 120;
const PICTURE_KEY = /^(tile|shade|sprite|face)\b/;

/** Buzzes, on a phone that can. A browser allows it only once the page has been touched. */
function buzz() {
  if (navigator.vibrate && navigator.userActivation && navigator.userActivation.hasBeenActive)
    navigator.vibrate(120);
}

/** This is a player's seat. It decides which card and which panel are open, and what a tap on the map means. */
export class Phone {
  /** @param {SeatState} state @param {Connection} connection @param {() => HTMLElement} languageButton */
  constructor(state, connection, languageButton) {
    this.state = state;
    this.connection = connection;
    this.languageButton = languageButton;
    this.dock = new Dock(byId("dock"), () => this.render());
    this.news = new News(byId("news"));
    this.view = new MapView(/** @type {HTMLCanvasElement} */ (byId("map")), state, {
      tap: (spot) => this.tap(spot),
      hold: (spot) => this.ping(spot),
      look: (look) => connection.isSeated && connection.send(look),
    });
    this.turnCard = new TurnCard(this);
    /** @type {QuestionCard | null} */
    this.questionCard = null;
    /** @type {Card | null} The player has opened this card. */
    this.opened = null;
    /** @type {PanelName | null} */
    this.panel = null;
    /** These are as the last change of the state left them, so that the next can tell what is new. */
    this.last = { scene: -1, character: "", place: "", active: "", subject: "" };
    this.refreshTimer = 0;
    /** @type {{ id: string | null, run: () => void } | null} This follows once the change of that id is done. */
    this.sequel = null;
    /** @type {{ ability: string, target: string } | null} The player last used this on a creature. */
    this.lastAim = null;
    byId("phone").hidden = false;
  }

  /** @returns {Card} */
  get card() {
    return this.opened || (this.isPlaying && this.questionCard) || this.turnCard;
  }

  /** This is the character who is being asked something, or else the one in hand, whose lists the panels show. */
  get shownCharacter() {
    const { card, state } = this;
    const asked = card instanceof QuestionCard && !this.panel && state.get("token", card.question.token);
    return asked || state.character;
  }

  get isPlaying() {
    const status = this.state.get("status");
    return status !== undefined && status.mode === "playing";
  }

  get canCommit() {
    return this.isPlaying && this.connection.isSeated && !this.isSending;
  }

  /** It is true while a change awaits its reply. A question waits only for its own answer, or the table would stall. */
  get isSending() {
    const { card } = this;
    return this.connection.unanswered.some(
      ({ intent }) =>
        !(card instanceof QuestionCard) || (intent.type === "answer" && intent.question === card.question.id),
    );
  }

  /** @param {Card | null} card */
  open(card) {
    this.opened = card;
    this.panel = null;
    this.dock.tell("");
    if (card) card.refresh();
    this.render();
  }

  /** @param {PanelName | null} panel */
  openPanel(panel) {
    this.panel = panel;
    this.render();
  }

  /** @param {SeatToken} token */
  inspect(token) {
    this.open(new CreatureCard(this, token));
  }

  /**
   * Asks for a change. The card closes unless it is refused.
   * @param {WithoutId<ChangingIntent>} intent
   * @param {() => void} [sequel] runs once the change is done, which may be after the GM has approved it.
   */
  commit(intent, sequel) {
    const { opened } = this;
    this.connection.commit(intent, (reply) => {
      if (reply.type !== "refused" && this.opened === opened) this.opened = null;
      if (sequel) this.sequel = { id: reply.id, run: sequel };
      this.dock.holdOff();
      this.receive(reply);
      this.render();
    });
    this.render();
  }

  /** @param {Point} spot */
  ping(spot) {
    this.connection.send({ type: "ping", at: spot });
  }

  /**
   * @param {Point} spot
   * @param {number} slack a token's ring may be missed by this much, in squares.
   * @returns {SeatToken | undefined} the nearest token. Of two in one place it is the upper.
   */
  tokenAt(spot, slack) {
    const [nearest] = this.state.sprites
      .reverse()
      .map(({ token, disc }) => ({ token, away: distance(spot, centreOf(disc)), radius: disc[2] / 2 }))
      .filter(({ away, radius }) => away <= radius + slack)
      .sort((one, other) => one.away - other.away);
    return nearest && this.state.get("token", nearest.token);
  }

  /** @param {Announcement | Reply} message */
  receive(message) {
    if (message.type === "ping") this.view.ping(message);
    const status = this.state.get("status");
    if (message.type === "done") this.dock.tell(message.text);
    if (message.type === "pending") this.dock.tell(status && status.pending ? "" : message.text);
    if (message.type === "done" && this.sequel && this.sequel.id === message.id) {
      const { run } = this.sequel;
      this.sequel = null;
      run();
    }
    if (message.type === "refused") this.dock.tell(message.reason);
    if (message.type === "snapshot") {
      this.follow(true);
      this.view.lookAgain();
    }
    if (message.type === "patch") {
      const keys = [...Object.keys(message.put), ...message.drop];
      if (!keys.every((key) => PICTURE_KEY.test(key))) this.follow(false);
    }
  }

  render() {
    const { card, panel } = this;
    byId("phone").classList.toggle("entering-roll", card instanceof QuestionCard && card.pad !== null);
    fill(byId("header"), ...characterBar(this), this.languageButton(), poolsBar(this));
    fill(byId("order"), ...orderBar(this));
    fill(byId("map-buttons"), ...this.mapButtons());
    this.dock.show(card, this.connection.isLate && !(card instanceof QuestionCard && !this.isSending));
    byId("panel").hidden = !panel;
    fill(byId("panel"), panel && panelBody(this, panel), panel && this.panelFoot());
    this.view.show(card.marks());

    const subject = card.subject();
    const shown = String([subject, byId("dock").offsetHeight]);
    if (subject && shown !== this.last.subject) this.view.reveal(subject, 0.5);
    this.last.subject = shown;
  }

  /** @private @param {Point} spot */
  tap(spot) {
    if (this.card.tap(spot)) return;
    const { character } = this.state;
    const token = this.tokenAt(spot, 0.1);
    const door = this.state.all("door").find((each) => distance(spot, each.at) < DOOR_RADIUS);
    if (character && door && this.isPlaying) return this.open(doorCard(this, character, door));
    if (token) return this.inspect(token);
    if (!character || !this.isPlaying || this.questionCard) return this.open(null);
    const offset = (character.span - 1) / 2;
    /** @type {Point} */
    const square = [Math.floor(spot[0] - offset), Math.floor(spot[1] - offset)];
    if (this.opened instanceof MoveCard) this.opened.goTo(square);
    else this.open(new MoveCard(this, character, square, null));
  }

  /** Brings the screen in line with a change in the game. @private @param {boolean} isSnapshot */
  follow(isSnapshot) {
    const { state, last } = this;
    const { character } = state;
    const map = state.get("map");
    const order = state.get("order");
    const activeRow = order && order.rows.find((row) => row.active);
    const scene = map ? map.scene : -1;
    const place = character ? String([character.id, character.at]) : "";
    const active = order && activeRow ? String([order.round, order.rows.indexOf(activeRow)]) : "";
    const isNewScene = scene !== last.scene;
    const isMyTurnBeginning = active !== last.active && activeRow !== undefined && activeRow.own;

    // A card holds the place and the character that it was opened for.
    if (isNewScene || place !== last.place || !this.isPlaying) this.opened = null;
    if (isMyTurnBeginning) this.beginTurn(activeRow.tokens);
    this.followQuestions();
    this.news.follow(state.log, isSnapshot || isNewScene);
    this.render();
    if (isNewScene) this.view.clear();
    if (map && (isNewScene || map.focus !== last.character)) this.view.centreOn(map.centre);
    else if (character && (isMyTurnBeginning || place !== last.place)) {
      this.view.reveal([...character.at, character.span, character.span], 2.5);
    }
    const current = byId("order").querySelector(".active");
    if (current && active !== last.active) current.scrollIntoView({ block: "nearest", inline: "center" });
    Object.assign(last, { scene, place, active, character: map && map.focus });

    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => this.card.refresh(), REFRESH_MS);
  }

  /** @private @param {string[]} tokens */
  beginTurn(tokens) {
    buzz();
    this.panel = null;
    if (this.opened instanceof CreatureCard) this.opened = null;
    const { character } = this.state;
    const [own] = tokens.filter((alias) => this.state.get("turn", alias));
    if (own && !(character && tokens.includes(character.id)))
      this.connection.send({ type: "focus", token: own });
  }

  /** @private */
  followQuestions() {
    const [question] = this.state.questions;
    if (!question) this.questionCard = null;
    else if (this.questionCard && this.questionCard.isFor(question)) this.questionCard.question = question;
    else {
      buzz();
      this.questionCard = new QuestionCard(this, question);
      this.opened = this.panel = null;
    }
  }

  /** @private */
  mapButtons() {
    const map = this.state.get("map");
    const { character } = this.state;
    if (!map || this.card !== this.turnCard) return [];
    const home = character ? centreOf([...character.at, character.span, character.span]) : map.centre;
    /** @param {"ping" | "centre"} name @param {string} label @param {() => void} press */
    const round = (name, label, press) =>
      withAttributes(button("round", press, icon(name)), { "aria-label": label });
    return [
      round("ping", _("Point at the map"), () => this.open(new PingCard(this))),
      round("centre", _("Find my character"), () => this.view.centreOn(home)),
    ];
  }

  /** @private */
  panelFoot() {
    /** @param {PanelName} name @param {string} label */
    const tab = (name, label) =>
      this.state.character && toggle(this.panel === name, () => this.openPanel(name), label);
    const back = () => {
      this.dock.holdOff();
      this.openPanel(null);
    };
    const tabs = [tab("sheet", _("Sheet")), tab("log", _("Log")), tab("actions", _("Actions"))];
    return box("panel-foot row", ...tabs, button("small", back, icon("close"), _("Close")));
  }
}
