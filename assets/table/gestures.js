/** This module turns pointers into gestures: one finger pans, two pinch, and a still finger taps or holds. */

/** @typedef {import("./camera.js").Point} Point */

/**
 * @typedef {object} GestureHandlers
 * @property {(by: Point) => void} pan
 * @property {(factor: number, about: Point) => void} zoom
 * @property {(at: Point) => void} tap
 * @property {(at: Point) => void} hold
 */

/** A thumb that strays by fewer pixels than this has stayed still. */
const STILL_PIXELS = 12;
const HOLD_MS = 550;
const WHEEL_PIXELS_TO_DOUBLE = 300;

/** @param {Point} from @param {Point} to */
export function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/**
 * @param {HTMLElement} surface
 * @param {GestureHandlers} handlers
 */
export function listenForGestures(surface, handlers) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let isStill = false;
  let holdTimer = 0;

  /** @param {MouseEvent} event @returns {Point} */
  function placeOf(event) {
    const box = surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  function stopBeingStill() {
    isStill = false;
    clearTimeout(holdTimer);
  }

  surface.addEventListener("pointerdown", (event) => {
    const place = placeOf(event);
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place);
    stopBeingStill();
    if (pointers.size > 1) return;
    isStill = true;
    holdTimer = setTimeout(() => {
      stopBeingStill();
      handlers.hold(place);
    }, HOLD_MS);
  });

  surface.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    const now = placeOf(event);
    if (!before || (isStill && distance(before, now) < STILL_PIXELS)) return;
    stopBeingStill();
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((place) => place !== now);
    if (!other) handlers.pan([now[0] - before[0], now[1] - before[1]]);
    else if (distance(before, other) > 0) {
      handlers.pan([(now[0] - before[0]) / 2, (now[1] - before[1]) / 2]);
      const middle = /** @type {Point} */ ([(now[0] + other[0]) / 2, (now[1] + other[1]) / 2]);
      handlers.zoom(distance(now, other) / distance(before, other), middle);
    }
  });

  /** @param {PointerEvent} event */
  function release(event) {
    const place = pointers.get(event.pointerId);
    const isTap = isStill && event.type === "pointerup";
    pointers.delete(event.pointerId);
    stopBeingStill();
    if (place && isTap) handlers.tap(place);
  }
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);

  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    handlers.zoom(2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), placeOf(event));
  });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  // A tap changes the screen, so the click that would follow it could land on a new button.
  surface.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
}
