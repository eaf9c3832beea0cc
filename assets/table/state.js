/** @import { PatchMessage, SnapshotMessage, StateValue } from "./protocol.js" */

/**
 * @template {StateValue["kind"]} Kind
 * @typedef {Extract<StateValue, { kind: Kind }>} ValueOf
 */

/** This holds what Masume has told this device. */
export class SeatState {
  constructor() {
    /** @type {Map<string, StateValue>} */
    this.values = new Map();
  }

  /** @param {SnapshotMessage | PatchMessage} message */
  take(message) {
    if (message.type === "snapshot") this.values.clear();
    else for (const key of message.drop) this.values.delete(key);
    const put = message.type === "snapshot" ? message.state : message.put;
    for (const [key, value] of Object.entries(put)) this.values.set(key, value);
  }

  /**
   * @template {StateValue["kind"]} Kind
   * @param {Kind} kind
   * @param {string} [alias] where the state can hold several of the kind.
   */
  get(kind, alias) {
    const key = alias === undefined ? kind : `${kind}/${alias}`;
    return /** @type {ValueOf<Kind> | undefined} */ (this.values.get(key));
  }

  /**
   * @template {StateValue["kind"]} Kind
   * @param {Kind} kind
   */
  all(kind) {
    return /** @type {ValueOf<Kind>[]} */ ([...this.values.values()].filter((value) => value.kind === kind));
  }

  /** This is the character in hand. A player who only watches has none. */
  get character() {
    const map = this.get("map");
    return map && map.focus ? this.get("token", map.focus) : undefined;
  }

  /** This says what the character in hand can do now. */
  get turn() {
    return this.character && this.get("turn", this.character.id);
  }

  /** These wait for the player, the oldest first. */
  get questions() {
    return this.all("question").sort((one, other) => one.number - other.number);
  }

  /** These are the lines of the log, the oldest first. */
  get log() {
    return this.all("log").sort((one, other) => one.number - other.number);
  }

  /** These are drawn on the shown floor, the lowest first. */
  get sprites() {
    return this.all("sprite").sort((one, other) => one.layer - other.layer);
  }
}
