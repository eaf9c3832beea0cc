/** @import { Announcement, Reply } from "./connection.js" */
/** @import { SeatState } from "./state.js" */

import { byId } from "./dom.js";
import { Painter } from "./painter.js";
import { PictureSlots } from "./pictures.js";
import { Pings } from "./pings.js";

/** This is a browser as the board. It shows Masume's own picture of the players' screen, and draws only pings. */
export class Board {
  /** @param {SeatState} state */
  constructor(state) {
    this.state = state;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("board"));
    this.pictures = new PictureSlots(() => this.redraw());
    this.pings = new Pings();
    this.frameRequest = 0;
    window.addEventListener("resize", () => this.redraw());
    this.canvas.addEventListener("click", () => {
      if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
    });
  }

  /** @param {Announcement | Reply} message */
  receive(message) {
    if (message.type === "ping") this.pings.add(message);
  }

  render() {
    this.canvas.hidden = false;
    this.redraw();
  }

  /** @private */
  redraw() {
    if (!this.frameRequest) this.frameRequest = requestAnimationFrame(() => this.paint());
  }

  /** @private */
  paint() {
    this.frameRequest = 0;
    const frame = this.state.get("frame");
    const picture = frame && this.pictures.latest("frame", frame.picture, frame.rect || [0, 0, 1, 1]);
    this.pictures.dropUnused();
    if (!picture) {
      this.canvas.width = 0;
      return;
    }
    const { image } = picture;
    const [left, top, width] = picture.rect;
    const height = (width * image.naturalHeight) / image.naturalWidth;
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min(clientWidth / width, clientHeight / height);
    const painter = new Painter(
      this.canvas,
      [left - (clientWidth / scale - width) / 2, top - (clientHeight / scale - height) / 2],
      scale,
    );
    painter.picture({ image, rect: [left, top, width, height] });
    if (frame.rect && this.pings.paint(painter, picture.rect)) this.redraw();
  }
}
