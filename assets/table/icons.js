import { withAttributes } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

/** Each icon is one stroked path on a grid of 24. */
const PATHS = {
  abilities: "M20 4v4l-9 9-4-4 9-9zM5 11l8 8M8.5 15.5L4 20",
  centre: "M12 2v4M12 18v4M2 12h4M18 12h4M12 5a7 7 0 100 14 7 7 0 000-14zM12 11a1 1 0 100 2 1 1 0 000-2z",
  close: "M6 6l12 12M18 6L6 18",
  die: "M12 2l9 5v10l-9 5-9-5V7zM12 7l5 9H7zM12 2v5M21 17l-4-1M3 17l4-1",
  endTurn: "M5 5l10 7-10 7zM19 5v14",
  erase: "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6",
  info: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v6M12 7.5v.01",
  log: "M5 6h14M5 12h14M5 18h9",
  ping: "M12 22s7-7 7-13A7 7 0 005 9c0 6 7 13 7 13zM12 7a2 2 0 100 4 2 2 0 000-4z",
  sheet: "M12 3a4 4 0 100 8 4 4 0 000-8zM4 21c0-9 16-9 16 0z",
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  const drawing = document.createElementNS(SVG, "svg");
  drawing.append(withAttributes(document.createElementNS(SVG, "path"), { d: PATHS[name] }));
  return withAttributes(drawing, { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true });
}
