/** @import * as Protocol from "./protocol.js" */

/** @typedef {Protocol.PlanIntent | Protocol.TargetIntent} PreviewIntent */
/** @typedef {Exclude<Extract<Protocol.BrowserMessage, { id: string }>, PreviewIntent>} ChangingIntent */
/** @typedef {Extract<Protocol.ServerMessage, { id: string | null }>} Reply */
/** @typedef {Exclude<Protocol.ServerMessage, Reply | Protocol.HeartbeatMessage>} Announcement */

/**
 * @template Intent
 * @typedef {Intent extends unknown ? Omit<Intent, "id"> : never} WithoutId
 */

/**
 * @typedef {object} ConnectionHandlers
 * @property {() => Omit<Protocol.HelloMessage, "type" | "version">} hello
 * @property {(message: Announcement | Reply) => void} receive takes whatever no request waits for.
 * @property {() => void} lost
 * @property {() => void} late is told as `isLate` becomes true.
 */

/** @type {Protocol.ProtocolVersion} */
const VERSION = 1;
/** @type {Protocol.ClosedMessage["code"][]} */
const FINAL_CODES = ["version", "bad-invitation", "removed", "replaced", "full"];
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
/** A new socket is given up if it has said nothing after this long. */
const FIRST_WORD_MS = 6000;
/** A change that went unanswered is sent again on reconnection, unless the table has had this long to move on. */
const RESEND_WITHIN_MS = 30000;
const LATE_MS = 1000;

/** `crypto.randomUUID` exists only in a secure context, which a local network is not. */
function randomId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("-");
}

/** This is the one socket to Masume. It comes back by itself, and matches replies with requests. */
export class Connection {
  /** @param {ConnectionHandlers} handlers */
  constructor(handlers) {
    this.handlers = handlers;
    /** @type {WebSocket | null} */
    this.socket = null;
    this.isWanted = false;
    /** It is true from a snapshot until the socket is lost. */
    this.isSeated = false;
    this.retryMs = FIRST_RETRY_MS;
    this.silenceMs = FIRST_WORD_MS;
    this.timer = 0;
    /** @type {{ id: string, take: (reply: Reply) => void } | null} It awaits its reply. */
    this.latestPreview = null;
    /** @type {{ intent: ChangingIntent, sentAt: number, take: (reply: Reply) => void }[]} */
    this.unanswered = [];
    /** A reply has been awaited for a while. Masume never says why, since the cause may be a secret. */
    this.isLate = false;
    this.lateTimer = 0;

    // A phone that has slept may hold a dead socket that looks open.
    const wake = () => this.isWanted && !document.hidden && this.open();
    document.addEventListener("visibilitychange", wake);
    window.addEventListener("pageshow", (event) => event.persisted && wake());
    window.addEventListener("online", wake);
  }

  open() {
    this.drop();
    this.isWanted = true;
    const socket = new WebSocket(`ws://${location.host}/socket`);
    this.socket = socket;
    socket.onopen = () => this.send({ type: "hello", version: VERSION, ...this.handlers.hello() });
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = () => this.retry();
    this.expectMessage();
  }

  close() {
    this.isWanted = false;
    this.unanswered = [];
    this.drop();
  }

  /** @param {Protocol.BrowserMessage} message */
  send(message) {
    if (this.socket && this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /**
   * Asks what something would come to. Only the latest such request is answered.
   * @param {WithoutId<PreviewIntent>} intent
   * @param {(reply: Reply) => void} take
   */
  preview(intent, take) {
    if (!this.isSeated) return;
    this.latestPreview = { id: randomId(), take };
    this.send({ ...intent, id: this.latestPreview.id });
    this.timeReplies();
  }

  /**
   * Asks for a change. Its id makes it safe to send twice.
   * @param {WithoutId<ChangingIntent>} intent
   * @param {(reply: Reply) => void} take
   */
  commit(intent, take) {
    const change = { intent: { ...intent, id: randomId() }, sentAt: Date.now(), take };
    this.unanswered.push(change);
    this.send(change.intent);
    this.timeReplies();
  }

  /** @private */
  timeReplies() {
    if (!this.isSeated || !(this.latestPreview || this.unanswered.length)) {
      clearTimeout(this.lateTimer);
      this.lateTimer = 0;
      this.isLate = false;
    } else if (!this.lateTimer) {
      this.lateTimer = setTimeout(() => {
        this.isLate = true;
        this.handlers.late();
      }, LATE_MS);
    }
  }

  /** @private @param {Protocol.ServerMessage} message */
  receive(message) {
    if (message.type === "heartbeat") this.silenceMs = message.seconds * 2200;
    this.expectMessage();
    if (message.type === "heartbeat") return;
    if (message.type === "snapshot") this.takeSeat();
    if (message.type === "closed" && FINAL_CODES.includes(message.code)) this.close();
    if ("id" in message) this.takeReply(message);
    else this.handlers.receive(message);
  }

  /** @private @param {Reply} reply */
  takeReply(reply) {
    const preview = this.latestPreview && this.latestPreview.id === reply.id ? this.latestPreview : null;
    const request = preview || this.unanswered.find(({ intent }) => intent.id === reply.id);
    if (preview) this.latestPreview = null;
    this.unanswered = this.unanswered.filter((change) => change !== request);
    this.timeReplies();
    if (request) request.take(reply);
    else this.handlers.receive(reply);
  }

  /** @private */
  takeSeat() {
    this.isSeated = true;
    this.retryMs = FIRST_RETRY_MS;
    this.unanswered = this.unanswered.filter(({ sentAt }) => Date.now() - sentAt <= RESEND_WITHIN_MS);
    for (const { intent } of this.unanswered) this.send(intent);
    this.timeReplies();
  }

  /** @private */
  expectMessage() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), this.silenceMs);
  }

  /** @private */
  retry() {
    this.drop();
    this.timer = setTimeout(() => this.open(), this.retryMs);
    this.retryMs = Math.min(LONGEST_RETRY_MS, this.retryMs * 2);
    this.handlers.lost();
  }

  /** @private */
  drop() {
    clearTimeout(this.timer);
    this.isSeated = false;
    this.latestPreview = null;
    this.timeReplies();
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }
}
