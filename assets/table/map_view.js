/** @import { Box, Point } from "./camera.js" */
/** @import { Marks } from "./map_painting.js" */
/** @import { LookIntent, PingMessage, SeatSprite } from "./protocol.js" */
/** @import { SeatState } from "./state.js" */

import { Camera, centreOf } from "./camera.js";
import { listenForGestures } from "./gestures.js";
import { paintGround, paintHighlight, paintUnderTokens } from "./map_painting.js";
import { density, Painter } from "./painter.js";
import { PictureSlots } from "./pictures.js";
import { Pings } from "./pings.js";

/**
 * @typedef {object} MapHandlers
 * @property {(spot: Point) => void} tap
 * @property {(spot: Point) => void} hold
 * @property {(look: LookIntent) => void} look
 */

const LOOK_EVERY_MS = 200;
/** Pictures are asked for this many squares beyond the view, so that a short pan finds them there. */
const LOOK_MARGIN = 2;
const MOST_LOOK_SQUARES = 64;
const GLIDE_MS = 220;

/** This is the phone's canvas: it pans, zooms, draws the state, and says which squares it shows. */
export class MapView {
  /** @param {HTMLCanvasElement} canvas @param {SeatState} state @param {MapHandlers} handlers */
  constructor(canvas, state, handlers) {
    this.canvas = canvas;
    this.state = state;
    this.handlers = handlers;
    this.camera = new Camera();
    this.pings = new Pings();
    this.pictures = new PictureSlots(() => this.redraw());
    /** @type {Marks} */
    this.marks = {};
    /** @type {Map<string, { from: Point, to: Point, since: number }>} */
    this.glides = new Map();
    /** @type {import("./map_painting.js").SeenTiles} */
    this.seenTiles = new Map();
    this.frameRequest = 0;
    this.lookTimer = 0;
    this.lastLook = "";

    listenForGestures(canvas, {
      pan: (by) => this.steer(() => this.camera.pan(by)),
      zoom: (factor, about) => this.steer(() => this.camera.zoom(factor, about)),
      tap: (pixel) => handlers.tap(this.camera.toMap(pixel)),
      hold: (pixel) => handlers.hold(this.camera.toMap(pixel)),
    });
    new ResizeObserver(() => {
      this.steer(() => {});
      // The next frame would be too late: this one would show the old picture stretched.
      cancelAnimationFrame(this.frameRequest);
      this.paint(performance.now());
    }).observe(canvas);
  }

  /** Forgets the pictures and the pings of another map or floor. */
  clear() {
    this.pictures.clear();
    this.glides.clear();
    this.pings = new Pings();
    this.lookAgain();
  }

  /** Says what is in view even if that has not changed, as a new connection needs. */
  lookAgain() {
    this.lastLook = "";
    this.steer(() => {});
  }

  /** Puts a spot as near the middle as leaves the view full of known ground. @param {Point} spot */
  centreOn(spot) {
    const map = this.state.get("map");
    this.steer(() => {
      this.camera.centreOn(spot);
      if (map) this.camera.fillWith(map.bounds);
    });
  }

  /** @param {Box} box @param {number} margin */
  reveal(box, margin) {
    this.steer(() => this.camera.reveal(box, margin));
  }

  /** @param {Marks} marks */
  show(marks) {
    this.marks = marks;
    this.redraw();
  }

  /** @param {PingMessage} ping */
  ping(ping) {
    this.pings.add(ping);
    this.redraw();
  }

  /** @private @param {() => void} moveCamera */
  steer(moveCamera) {
    const { camera, canvas } = this;
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    camera.width = canvas.clientWidth;
    camera.height = canvas.clientHeight;
    moveCamera();
    const map = this.state.get("map");
    if (map) camera.keepNear(map.bounds);
    // The tests read this to know where to tap.
    canvas.dataset.view = JSON.stringify(camera.view);
    this.redraw();
    if (!this.lookTimer) this.lookTimer = setTimeout(() => this.look(), this.lastLook ? LOOK_EVERY_MS : 0);
  }

  /** @private */
  look() {
    this.lookTimer = 0;
    const [left, top, width, height] = this.camera.view;
    /** @param {number} side */
    const widened = (side) => Math.min(MOST_LOOK_SQUARES, Math.ceil(side) + 1 + 2 * LOOK_MARGIN);
    /** @type {LookIntent} */
    const look = {
      type: "look",
      at: [Math.floor(left) - LOOK_MARGIN, Math.floor(top) - LOOK_MARGIN],
      width: widened(width),
      height: widened(height),
      pixels: Math.round(this.camera.scale * density()),
    };
    if (JSON.stringify(look) !== this.lastLook) this.handlers.look(look);
    this.lastLook = JSON.stringify(look);
  }

  /** @private */
  redraw() {
    if (!this.frameRequest) this.frameRequest = requestAnimationFrame((now) => this.paint(now));
  }

  /** @private @param {number} now */
  paint(now) {
    this.frameRequest = 0;
    const { camera, marks, pictures, state } = this;
    const painter = new Painter(this.canvas, [camera.left, camera.top], camera.scale);
    this.seenTiles = paintGround(painter, state, pictures, this.seenTiles);
    paintUnderTokens(painter, state, marks);
    for (const sprite of state.sprites) {
      const [lagX, lagY] = this.lag(sprite, now);
      /** @param {Box} box @returns {Box} */
      const lagging = ([x, y, width, height]) => [x + lagX, y + lagY, width, height];
      const picture = pictures.latest(`sprite ${sprite.token}`, sprite.picture, sprite.rect);
      const token = state.get("token", sprite.token);
      painter.picture(picture && { image: picture.image, rect: lagging(sprite.rect) });
      if (token) paintHighlight(painter, token, lagging(sprite.disc), marks);
    }
    pictures.dropUnused();
    for (const alias of this.glides.keys()) if (!state.get("sprite", alias)) this.glides.delete(alias);
    if (this.pings.paint(painter, camera.view)) this.redraw();
  }

  /**
   * A token glides to its new place, so that the eye catches who has moved.
   * @private @param {SeatSprite} sprite @param {number} now
   * @returns {Point} how far from that place it is drawn in this frame.
   */
  lag(sprite, now) {
    const to = centreOf(sprite.disc);
    let glide = this.glides.get(sprite.token) || { from: to, to, since: now - GLIDE_MS };
    if (String(glide.to) !== String(to)) glide = { from: glide.to, to, since: now };
    this.glides.set(sprite.token, glide);
    const remaining = Math.max(0, 1 - (now - glide.since) / GLIDE_MS) ** 2;
    if (remaining) this.redraw();
    return [(glide.from[0] - to[0]) * remaining, (glide.from[1] - to[1]) * remaining];
  }
}
