// `python packaging/dev.py schema` generates this file from core/table/protocol.py.

export type ProtocolVersion = 1;

/** The player uses an ability, or takes an option. An option toward a target names it in `targets`. */
export interface ActIntent {
  /** The page makes this up at random. A repeated id gets the stored reply, and changes nothing. */
  id: string;
  token: string;
  ability?: string | null;
  level?: number | null;
  /** This is an index into the ability's `choices`. */
  choice?: number | null;
  targets?: Array<string>;
  /** An area, or a teleport, is aimed at this spot of the shown floor. */
  at?: [number, number] | null;
  type: "act";
  option?: string | null;
  /** The token first moves to this square, where the `approach` of a `targeted` reply ends. */
  walk_to?: [number, number] | null;
  /** The premise is that the token still stands here. */
  start: [number, number];
}

/** The player answers a question with faces, a total or an option. With none of them, Masume rolls. */
export interface AnswerIntent {
  /** The page makes this up at random. A repeated id gets the stored reply, and changes nothing. */
  id: string;
  type: "answer";
  question: string;
  faces?: Array<number> | null;
  total?: number | null;
  option?: string | null;
}

/** This is the last message of a connection. */
export interface ClosedMessage {
  type: "closed";
  /** After any of the first five, the page does not connect again by itself. */
  code: "version" | "bad-invitation" | "removed" | "replaced" | "full" | "ended" | "too-fast" | "too-slow" | "bad-message" | "no-greeting";
  reason: string;
}

/** The intent was carried out. Any text is shown for a moment. */
export interface DoneReply {
  type: "done";
  id: string;
  text: string;
}

/** The player opens or shuts a door. */
export interface DoorIntent {
  /** The page makes this up at random. A repeated id gets the stored reply, and changes nothing. */
  id: string;
  type: "door";
  token: string;
  at: [number, number];
  /** The door is to become so. The premise is that it is not so yet. */
  open: boolean;
}

/** The player ends a turn. */
export interface EndTurnIntent {
  /** The page makes this up at random. A repeated id gets the stored reply, and changes nothing. */
  id: string;
  type: "end-turn";
  token: string;
  /** The premise is that it is this token's turn in this round. */
  round: number;
}

/** A player with several characters has picked one, whose floor is then shown. */
export interface FocusIntent {
  type: "focus";
  token: string;
}

/** The connection is alive. A page that misses two of these connects again. */
export interface HeartbeatMessage {
  type: "heartbeat";
  /** The next comes after this long. */
  seconds: number;
}

/** This opens every connection. A board whose address was typed in has no secret. */
export interface HelloMessage {
  type: "hello";
  version: number;
  role?: "player" | "board";
  name?: string;
  language?: "en" | "ja";
  /** This came in the fragment of the invitation's address. */
  secret?: string;
  /** This came in an earlier `waiting`. */
  device_pass?: string;
}

/** The player has chosen another language. A patch rewords the state. */
export interface LanguageMessage {
  type: "language";
  language: "en" | "ja";
}

/** The page shows these squares, and is told the pictures that cover them. */
export interface LookIntent {
  type: "look";
  at: [number, number];
  width: number;
  height: number;
  /** A square is this many device pixels wide. */
  pixels?: number;
}

/** The player makes a move. */
export interface MoveIntent {
  /** The page makes this up at random. A repeated id gets the stored reply, and changes nothing. */
  id: string;
  token: string;
  to: [number, number];
  /** The goal is on this floor. Without one it is on the token's own. */
  floor?: number | null;
  via?: Array<[number, number]>;
  type: "move";
  /** The premise is that the token still stands here. */
  start: [number, number];
}

/** This changes the state. Its `rev` is one more than the last that this connection was sent. */
export interface PatchMessage {
  type: "patch";
  rev: number;
  put: Record<string, StateValue>;
  drop: Array<string>;
}

/** The intent waits for the GM. A `done` or a `refused` of the same id follows. */
export interface PendingReply {
  type: "pending";
  id: string;
  text: string;
}

/** The player points at a spot of the shown floor. */
export interface PingIntent {
  type: "ping";
  at: [number, number];
}

/** Somebody points at a spot of the shown floor. */
export interface PingMessage {
  type: "ping";
  at: [number, number];
  /** The GM has no name. */
  name: string;
}

/** The player asks what a move would come to. The reply is `planned` or `refused`. */
export interface PlanIntent {
  /** The page makes this up at random. A repeated id gets the stored reply, and changes nothing. */
  id: string;
  token: string;
  to: [number, number];
  /** The goal is on this floor. Without one it is on the token's own. */
  floor?: number | null;
  via?: Array<[number, number]>;
  type: "plan";
}

/** This is what a move would come to, as far as the player can know. */
export interface PlannedReply {
  type: "planned";
  id: string;
  /** These are the route's squares on the shown floor, from where the token stands. */
  path: Array<[number, number]>;
  /** This many of them can be reached with the movement that is left. */
  within_reach: number;
  /** The movement that is left pays for all of it, on every floor. */
  is_paid_for: boolean;
  /** This is for the button, as in “Move 20 ft”. */
  label: string;
  notes: Array<string>;
  /** The first of the notes name these tokens, one each. */
  provokes: Array<string>;
  /** After one of these options, such as Disengage, the move would provoke nobody. Its text then stands in place of the notes. */
  safer: Array<SeatOption>;
  /** The move would be refused, for this reason. */
  objection: string;
}

/** Nothing has changed. The id is null where the message had none, or could not be read. */
export interface RefusedReply {
  type: "refused";
  id: string | null;
  code: string;
  reason: string;
}

/** `ability/ALIAS` is something that one of the seat's own tokens can do, or always has. */
export interface SeatAbility {
  kind: "ability";
  id: string;
  token: string;
  name: string;
  /** This is one short line, for a list. */
  summary: string;
  text: string;
  /** It is only read; needs no aiming; takes `targets`; or, for the last two, takes `at`. */
  aim: "passive" | "self" | "creatures" | "area" | "square";
  /** It takes up to this many at its lowest level. A target may be named more than once. */
  most_targets: number;
  /** It can be cast with these slots. */
  levels: Array<SeatLevel>;
  /** The player first picks one of these, such as the skill to check. */
  choices: Array<string>;
  /** This is false where its uses or its slots are gone. */
  ready: boolean;
  /** It cannot be used now, for this reason. */
  objection: string;
}

/** `area/NUMBER` is an area of effect, or an engagement, that lies on the shown floor. */
export interface SeatArea {
  kind: "area";
  /** An effect is about to be applied, and a zone stays. */
  style: "effect" | "zone" | "engagement";
  squares: Array<[number, number]>;
}

/** A condition is in force. Only one's own character has its `text`. */
export interface SeatCondition {
  name: string;
  text: string;
}

/** This is what is left of slots, points or uses. A number is null where it is not known. */
export interface SeatCounter {
  label: string;
  left: number | null;
  most: number | null;
}

/** `door/X,Y` is a door of the shown floor that the focused character stands beside. */
export interface SeatDoor {
  kind: "door";
  at: [number, number];
  ends: [[number, number], [number, number]];
  open: boolean;
  label: string;
}

/** `face/ALIAS` is a token's plain picture, for the order and the sheet. */
export interface SeatFace {
  kind: "face";
  token: string;
  picture: string;
}

/** This is one figure or line of a sheet, such as AC 18. */
export interface SeatFigure {
  label: string;
  value: string;
}

/** `frame` is the whole picture of a browser that is the board. */
export interface SeatFrame {
  kind: "frame";
  picture: string;
  /** It shows these squares, so that pings can be placed. A handout shows none. */
  rect: [number, number, number, number] | null;
}

/** This is as much of a creature's health as the players may know. */
export interface SeatHealth {
  /** A bar is filled this far, from 0 to 1. Without it there is no bar. */
  fraction: number | null;
  text: string;
  down: boolean;
}

/** A spell can be cast with a slot of this level. */
export interface SeatLevel {
  level: number;
  label: string;
}

/** `log/NUMBER` is one of the latest lines of the log. The highest number is the newest. */
export interface SeatLogLine {
  kind: "log";
  number: number;
  text: string;
  total: number | null;
}

/** `map` describes the shown floor. */
export interface SeatMap {
  kind: "map";
  /** This changes with the map or the floor. The page then drops its plan and centres the view again. */
  scene: number;
  floor: number;
  /** All explored ground lies within this. */
  bounds: [number, number, number, number];
  /** The view starts here. */
  centre: [number, number];
  /** These are the seat's own tokens on this map. */
  characters: Array<string>;
  /** The shown floor is that of this character. */
  focus: string | null;
}

/** An option is a button. Its alias goes in the `option` of an `act` or an `answer`. */
export interface SeatOption {
  id: string;
  label: string;
  text: string;
  /** It is listed under this title. In a question, the title is picked first. */
  group: string;
  /** It cannot be taken now, for this reason. */
  objection: string;
  /** An option that is a switch is on or off. */
  ticked: boolean | null;
}

/** `order` is present during a fight. */
export interface SeatOrder {
  kind: "order";
  round: number;
  title: string;
  /** This says whose turn it is. */
  turn_title: string;
  /** This is said in its place to a player whose character may act. */
  own_turn_title: string;
  rows: Array<SeatOrderRow>;
}

/** This is one turn of the order. One with no tokens is out of sight. */
export interface SeatOrderRow {
  name: string;
  side: "party" | "enemy" | "neutral";
  tokens: Array<string>;
  active: boolean;
  own: boolean;
  note: string;
}

/** `question/ALIAS` waits for this player. It asks for a roll, for one of its options, or for either. */
export interface SeatQuestion {
  kind: "question";
  id: string;
  /** The lowest is the oldest, and is shown first. */
  number: number;
  token: string;
  title: string;
  text: string;
  /** It takes a total, or the faces of its `dice`. */
  is_roll: boolean;
  /** These are the sides of each die to throw. */
  dice: Array<number>;
  /** Its total can lie from the first of these to the second. Any other is questioned, but taken. */
  totals: [number, number] | null;
  /** Masume can roll it for the player. */
  can_roll: boolean;
  /** Where it asks for no roll, the first of these does nothing. */
  options: Array<SeatOption>;
}

/** `reach` holds the squares that the focused character can get to, on its turn in a fight. */
export interface SeatReach {
  kind: "reach";
  squares: Array<[number, number]>;
}

/** A sheet lists these abilities, by their aliases, under one title. */
export interface SeatSection {
  title: string;
  abilities: Array<string>;
}

/** `shade` is multiplied over the ground. */
export interface SeatShade {
  kind: "shade";
  picture: string;
  /** The ground loses its colour where this picture is opaque. */
  grey: string | null;
  rect: [number, number, number, number];
}

/** `sheet/ALIAS` is the sheet of one of the seat's own tokens. */
export interface SeatSheet {
  kind: "sheet";
  token: string;
  name: string;
  subtitle: string;
  /** These are the headline: defences, hit points and speed. */
  figures: Array<SeatFigure>;
  /** These are the rule set's main counters, such as MP, which stay in view. */
  pools: Array<SeatFigure>;
  /** This says what the scores are, as in “Saving throws”. */
  scores_title: string;
  scores: Array<SeatFigure>;
  details: Array<SeatFigure>;
  counters: Array<SeatCounter>;
  items: Array<SeatFigure>;
  sections: Array<SeatSection>;
}

/** `sprite/ALIAS` is a token as it is drawn on the shown floor. */
export interface SeatSprite {
  kind: "sprite";
  token: string;
  picture: string;
  rect: [number, number, number, number];
  /** This is the box of its ring, for taps and highlights. */
  disc: [number, number, number, number];
  /** A sprite is drawn over those of a lower layer. */
  layer: number;
}

/** `stairs/X,Y,FLOOR` is a way off the shown floor. A `plan` to it with its `floor` takes it. */
export interface SeatStairs {
  kind: "stairs";
  rect: [number, number, number, number];
  /** This is null until the party has seen where the stairs lead, as it does by standing on them. */
  floor: number | null;
  label: string;
}

/** `status` says who this device is, and whether it may act. */
export interface SeatStatus {
  kind: "status";
  name: string;
  role: "player" | "board";
  /** In any mode but `playing`, intents are refused. In the dark the state holds nothing else. */
  mode: "playing" | "paused" | "frozen" | "dark";
  /** The GM approves each move. */
  needs_approval: boolean;
  /** This says what of the player's waits for the GM. */
  pending: string;
}

/** `tile/X,Y` is a picture of the ground. Every picture is fetched by its name. */
export interface SeatTile {
  kind: "tile";
  ground: string | null;
  /** This is a coarse picture of newly seen ground, which lies over `ground` until that is drawn afresh. */
  draft: string | null;
  /** This is drawn over the shade. */
  over: string | null;
  /** Row by row, this has a 1 for each square on which the pictures show ground, and a 0 for any other. */
  seen: string;
  rect: [number, number, number, number];
}

/** `token/ALIAS` is a creature in sight. If it can be drawn on the shown floor, it has a sprite. */
export interface SeatToken {
  kind: "token";
  id: string;
  name: string;
  side: "party" | "enemy" | "neutral";
  at: [number, number];
  span: number;
  floor: number;
  own: boolean;
  active: boolean;
  health: SeatHealth;
  conditions: Array<SeatCondition>;
  /** This says how high it flies, and the like. */
  note: string;
}

/** `turn/ALIAS` says what one of the seat's own tokens can do now. */
export interface SeatTurn {
  kind: "turn";
  token: string;
  /** It is this token's turn, or there is no fight. */
  may_act: boolean;
  may_end_turn: boolean;
  /** This says how far it can still move. */
  movement: string;
  /** This is the rule set's word for ending a turn. */
  end_label: string;
  /** These are its action, bonus action, reaction and the like. */
  actions: Array<SeatCounter>;
  /** The action of its last attack pays for another. */
  may_attack_again: boolean;
  /** It has rolled this damage or healing, which is not yet applied. A second line gives the working. */
  rolled: Array<string>;
  options: Array<SeatOption>;
}

/** The device is admitted, and this is its whole state. */
export interface SnapshotMessage {
  type: "snapshot";
  rev: number;
  state: Record<string, StateValue>;
}

/** The player asks what an ability would do. The reply is `targeted` or `refused`. With no ability and one target, the reply lists the abilities and options that can reach it. */
export interface TargetIntent {
  /** The page makes this up at random. A repeated id gets the stored reply, and changes nothing. */
  id: string;
  token: string;
  ability?: string | null;
  level?: number | null;
  /** This is an index into the ability's `choices`. */
  choice?: number | null;
  targets?: Array<string>;
  /** An area, or a teleport, is aimed at this spot of the shown floor. */
  at?: [number, number] | null;
  type: "target";
}

/** This is what an ability would do, as far as the player can know. */
export interface TargetedReply {
  type: "targeted";
  id: string;
  label: string;
  /** The area would cover these squares. */
  squares: Array<[number, number]>;
  /** It would affect these tokens. */
  targets: Array<string>;
  /** These tokens could be picked. */
  candidates: Array<string>;
  most_targets: number;
  /** One creature may be picked more than once. */
  repeats: boolean;
  notes: Array<string>;
  /** Where only a target was named, these abilities can reach it. */
  abilities: Array<string>;
  /** Of those abilities, these take a move first. */
  after_moving: Array<string>;
  /** This move brings the target within reach, and is made first. */
  approach: PlannedReply | null;
  options: Array<SeatOption>;
  /** The use would be refused, for this reason. */
  objection: string;
}

/** The GM has yet to admit this device. */
export interface WaitingMessage {
  type: "waiting";
  /** The page keeps this for its next `hello`. */
  device_pass: string;
  /** A board shows this, for the GM to confirm. */
  code: string;
}

export type BrowserMessage = HelloMessage | LanguageMessage | LookIntent | FocusIntent | PingIntent | PlanIntent | TargetIntent | MoveIntent | DoorIntent | ActIntent | AnswerIntent | EndTurnIntent;

export type ServerMessage = WaitingMessage | SnapshotMessage | PatchMessage | PlannedReply | TargetedReply | PendingReply | DoneReply | RefusedReply | PingMessage | HeartbeatMessage | ClosedMessage;

export type StateValue = SeatStatus | SeatMap | SeatToken | SeatOrder | SeatSheet | SeatAbility | SeatTurn | SeatDoor | SeatStairs | SeatArea | SeatReach | SeatQuestion | SeatLogLine | SeatTile | SeatShade | SeatSprite | SeatFace | SeatFrame;
