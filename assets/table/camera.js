/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Box x, y, width and height. */

/** A square starts at this many CSS pixels, which a thumb can hit. */
const USUAL_SCALE = 36;
const LEAST_SCALE = 14;
const MOST_SCALE = 110;

/** @param {Box} box @returns {Point} */
export function centreOf([x, y, width, height]) {
  return [x + width / 2, y + height / 2];
}

/** @param {Box} box @param {Point} point */
export function contains([x, y, width, height], point) {
  return point[0] >= x && point[0] < x + width && point[1] >= y && point[1] < y + height;
}

/** @param {Box[]} boxes @returns {Box} the least box round them all. */
export function around(boxes) {
  const left = Math.min(...boxes.map((box) => box[0]));
  const top = Math.min(...boxes.map((box) => box[1]));
  const right = Math.max(...boxes.map((box) => box[0] + box[2]));
  const bottom = Math.max(...boxes.map((box) => box[1] + box[3]));
  return [left, top, right - left, bottom - top];
}

/** A camera says which squares the canvas shows. Its top left stays put as the canvas changes size. */
export class Camera {
  constructor() {
    this.left = 0;
    this.top = 0;
    /** This is the side of a square in CSS pixels, which `width` and `height` are in too. */
    this.scale = USUAL_SCALE;
    this.width = 0;
    this.height = 0;
  }

  /** @returns {Box} the squares in view. */
  get view() {
    return [this.left, this.top, this.width / this.scale, this.height / this.scale];
  }

  /** @param {Point} pixel @returns {Point} */
  toMap([x, y]) {
    return [this.left + x / this.scale, this.top + y / this.scale];
  }

  /** @param {Point} pixels */
  pan([x, y]) {
    this.left -= x / this.scale;
    this.top -= y / this.scale;
  }

  /** @param {number} factor @param {Point} pixel the place that stays where it is. */
  zoom(factor, pixel) {
    const [x, y] = this.toMap(pixel);
    this.scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor));
    this.left = x - pixel[0] / this.scale;
    this.top = y - pixel[1] / this.scale;
  }

  /** @param {Point} point */
  centreOn([x, y]) {
    this.left = x - this.width / this.scale / 2;
    this.top = y - this.height / this.scale / 2;
  }

  /** Shows as little beyond a box as it can, and centres a box that is smaller than the view. @param {Box} box */
  fillWith([x, y, width, height]) {
    const [left, top, across, down] = this.view;
    /** @param {number} edge @param {number} least @param {number} slack */
    const within = (edge, least, slack) =>
      least + (slack < 0 ? slack / 2 : Math.max(0, Math.min(slack, edge - least)));
    this.left = within(left, x - 1, width + 2 - across);
    this.top = within(top, y - 1, height + 2 - down);
  }

  /** Keeps the middle of the view over a box, so that the map cannot be lost. @param {Box} box */
  keepNear([x, y, width, height]) {
    const [middleX, middleY] = centreOf(this.view);
    this.centreOn([Math.max(x, Math.min(x + width, middleX)), Math.max(y, Math.min(y + height, middleY))]);
  }

  /**
   * Moves as little as brings a box into view, and zooms out if it would not fit.
   * @param {Box} box
   * @param {number} margin in squares.
   */
  reveal([x, y, width, height], margin) {
    const fitting = Math.min(this.width / (width + 2 * margin), this.height / (height + 2 * margin));
    if (fitting < this.scale) this.zoom(fitting / this.scale, [this.width / 2, this.height / 2]);
    const [, , across, down] = this.view;
    this.left = Math.min(x - margin, Math.max(this.left, x + width + margin - across));
    this.top = Math.min(y - margin, Math.max(this.top, y + height + margin - down));
  }
}
