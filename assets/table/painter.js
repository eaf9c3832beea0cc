/** @import { Box, Point } from "./camera.js" */
/** @import { PlacedPicture } from "./pictures.js" */

export const COLOURS = {
  accent: "#e8b85a",
  danger: "#f0705a",
  party: "#5cb3f0",
  white: "#ffffff",
  dark: "#101114",
};

/** More device pixels than this to a CSS pixel cost battery and show nothing more. */
const MOST_DENSITY = 2;

export function density() {
  return Math.min(MOST_DENSITY, window.devicePixelRatio);
}

/** A painter draws one frame, on black. Its places are in squares, and its line widths in CSS pixels. */
export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Point} corner the spot of the map at the top left.
   * @param {number} scale the CSS pixels of a square.
   */
  constructor(canvas, corner, scale) {
    const width = Math.round(canvas.clientWidth * density());
    const height = Math.round(canvas.clientHeight * density());
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.lineJoin = this.context.lineCap = "round";
    this.corner = corner;
    this.squarePixels = scale * density();
    this.flood("#000000");
  }

  /** @param {Point} spot @returns {Point} whole device pixels, so that tiles meet without a seam. */
  toPixel([x, y]) {
    const [left, top] = this.corner;
    return [Math.round((x - left) * this.squarePixels), Math.round((y - top) * this.squarePixels)];
  }

  /** @param {Box} box @returns {Box} */
  toPixels([x, y, width, height]) {
    const [left, top] = this.toPixel([x, y]);
    const [right, bottom] = this.toPixel([x + width, y + height]);
    return [left, top, right - left, bottom - top];
  }

  /** @param {string} colour @param {GlobalCompositeOperation} [blend] */
  flood(colour, blend = "source-over") {
    const { context } = this;
    context.globalCompositeOperation = blend;
    context.fillStyle = colour;
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    context.globalCompositeOperation = "source-over";
  }

  /** @param {PlacedPicture | null} picture @param {GlobalCompositeOperation} [blend] */
  picture(picture, blend = "source-over") {
    if (!picture) return;
    this.context.globalCompositeOperation = blend;
    this.context.drawImage(picture.image, ...this.toPixels(picture.rect));
    this.context.globalCompositeOperation = "source-over";
  }

  /**
   * Tints some squares, and draws the outline of them all.
   * @param {Point[]} squares
   * @param {string} colour
   * @param {number} opacity
   * @param {Point[]} [unlined] the outline does not go round these squares.
   */
  region(squares, colour, opacity, unlined = []) {
    const { context } = this;
    context.beginPath();
    for (const [x, y] of squares) context.rect(...this.toPixels([x, y, 1, 1]));
    context.globalAlpha = opacity;
    context.fillStyle = colour;
    context.fill();
    context.globalAlpha = 1;

    const inside = new Set([...squares, ...unlined].map(String));
    context.beginPath();
    for (const [x, y] of squares) {
      if (!inside.has(`${x},${y - 1}`))
        this.trace([
          [x, y],
          [x + 1, y],
        ]);
      if (!inside.has(`${x},${y + 1}`))
        this.trace([
          [x, y + 1],
          [x + 1, y + 1],
        ]);
      if (!inside.has(`${x - 1},${y}`))
        this.trace([
          [x, y],
          [x, y + 1],
        ]);
      if (!inside.has(`${x + 1},${y}`))
        this.trace([
          [x + 1, y],
          [x + 1, y + 1],
        ]);
    }
    this.stroke(colour, 1.5);
  }

  /** @param {Point[]} spots @param {string} colour @param {number} width */
  line(spots, colour, width) {
    this.context.beginPath();
    this.trace(spots);
    this.stroke(colour, width);
  }

  /** @param {Box} box @param {string} colour */
  frame(box, colour) {
    this.context.beginPath();
    this.context.rect(...this.toPixels(box));
    this.stroke(colour, 3);
  }

  /** @param {Point} centre @param {number} radius in squares. @param {string} colour @param {number} width */
  ring(centre, radius, colour, width) {
    this.context.beginPath();
    this.context.arc(...this.toPixel(centre), radius * this.squarePixels, 0, 2 * Math.PI);
    this.stroke(colour, width);
  }

  /**
   * Lightens a disc to a colour, which fades out toward its rim.
   * @param {Point} centre @param {number} radius in squares. @param {string} colour
   */
  glow(centre, radius, colour) {
    const { context } = this;
    const [x, y] = this.toPixel(centre);
    const pixels = radius * this.squarePixels;
    const fading = context.createRadialGradient(x, y, pixels * 0.6, x, y, pixels);
    fading.addColorStop(0, colour);
    fading.addColorStop(1, "#000000");
    context.globalCompositeOperation = "lighten";
    context.fillStyle = fading;
    context.fillRect(x - pixels, y - pixels, 2 * pixels, 2 * pixels);
    context.globalCompositeOperation = "source-over";
  }

  /** @param {Point} centre @param {string} text @param {string} colour */
  badge(centre, text, colour) {
    const { context } = this;
    const [x, y] = this.toPixel(centre);
    context.font = `700 ${13 * density()}px system-ui, sans-serif`;
    const half = Math.max(0.1, context.measureText(text).width / 2 - 4 * density());
    const middle = Math.max(half + 12 * density(), Math.min(context.canvas.width - half - 12 * density(), x));
    context.beginPath();
    context.moveTo(middle - half, y);
    context.lineTo(middle + half, y);
    this.stroke(colour, 19);
    context.fillStyle = COLOURS.dark;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillText(text, middle, y + density());
  }

  /** @private @param {Point[]} spots */
  trace(spots) {
    spots.forEach((spot, index) => {
      if (index) this.context.lineTo(...this.toPixel(spot));
      else this.context.moveTo(...this.toPixel(spot));
    });
  }

  /**
   * Strokes the path over a dark edge, so that it shows on snow as well as in a cave.
   * @private @param {string} colour @param {number} width
   */
  stroke(colour, width) {
    const { context } = this;
    context.strokeStyle = "#00000080";
    context.lineWidth = (width + 2) * density();
    context.stroke();
    context.strokeStyle = colour;
    context.lineWidth = width * density();
    context.stroke();
  }
}
