/** @import { Box } from "./camera.js" */

/** @typedef {{ image: HTMLImageElement, rect: Box }} PlacedPicture */

const RETRY_MS = 2000;

/** @param {string} name */
export function pictureAddress(name) {
  return `/pictures/${name}`;
}

/** This loads the pictures of a canvas. A slot, such as one tile, keeps its picture until the next has loaded. */
export class PictureSlots {
  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
    /** @type {Map<string, { name: string, wanted: HTMLImageElement, shown: PlacedPicture | null }>} */
    this.slots = new Map();
    /** @type {Set<string>} */
    this.used = new Set();
  }

  /**
   * @param {string} key
   * @param {string} name
   * @param {Box} rect
   * @returns {PlacedPicture | null} the latest picture of the slot that has loaded, and where that one lies.
   */
  latest(key, name, rect) {
    this.used.add(key);
    let slot = this.slots.get(key);
    if (!slot || slot.name !== name) {
      slot = { name, wanted: this.load(key, name), shown: slot ? slot.shown : null };
      this.slots.set(key, slot);
    }
    if (slot.wanted.complete && slot.wanted.naturalWidth) slot.shown = { image: slot.wanted, rect };
    return slot.shown;
  }

  /** @param {string} key @returns {PlacedPicture | null} what a slot last showed, if it is still there. */
  kept(key) {
    this.used.add(key);
    const slot = this.slots.get(key);
    return slot ? slot.shown : null;
  }

  /** @param {string} key @returns {boolean} whether a slot has yet to show the picture that was asked for. */
  isLoading(key) {
    const slot = this.slots.get(key);
    return !!slot && (!slot.shown || slot.shown.image !== slot.wanted);
  }

  /** Forgets each slot that was not asked for since the last call. */
  dropUnused() {
    for (const key of this.slots.keys()) if (!this.used.has(key)) this.slots.delete(key);
    this.used.clear();
  }

  clear() {
    this.slots.clear();
  }

  /** @private @param {string} key @param {string} name */
  load(key, name) {
    const image = new Image();
    image.onload = this.redraw;
    image.onerror = () =>
      setTimeout(() => {
        const slot = this.slots.get(key);
        if (slot && slot.wanted === image) slot.wanted = this.load(key, name);
      }, RETRY_MS);
    image.src = pictureAddress(name);
    return image;
  }
}
