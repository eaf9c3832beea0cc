/** This module draws the layers of a phone's map. */

/** @import { Box, Point } from "./camera.js" */
/** @import { Painter } from "./painter.js" */
/** @import { PictureSlots } from "./pictures.js" */
/** @import { SeatState } from "./state.js" */

import { centreOf } from "./camera.js";
import { COLOURS } from "./painter.js";

/**
 * A card has these drawn on the map.
 * @typedef {object} Marks
 * @property {boolean} [reach] the squares that the character can move to.
 * @property {{ squares: Point[], withinReach: number, span: number }} [route]
 * @property {Point[]} [waypoints] spots.
 * @property {{ box: Box, isAllowed: boolean }} [goal]
 * @property {Point[]} [area] squares.
 * @property {string[]} [candidates] tokens that could be picked.
 * @property {string[]} [targets] tokens that are picked or caught, each as often as it is picked.
 * @property {string[]} [threats] tokens that a move provokes.
 */

/** @typedef {Map<string, { rect: Box, seen: string }>} SeenTiles the squares on which a frame shows ground. */

const UNEXPLORED = "#08090c";
/** A creature whose ground has yet to come stands on this colour, which fades out over so many squares. */
const PLAIN_GROUND = "#5f5d50";
const PLAIN_GROUND_REACH = 1;
const AREA_COLOURS = { effect: COLOURS.danger, zone: "#b79cf0", engagement: "#e0862e" };

/**
 * @param {Painter} painter
 * @param {SeatState} state
 * @param {PictureSlots} pictures
 * @param {SeenTiles} earlier what the last frame returned.
 * @returns {SeenTiles}
 */
export function paintGround(painter, state, pictures, earlier) {
  const tiles = state.all("tile").map((tile) => tilePictures(tile, pictures));
  const shade = state.get("shade");
  const light = shade ? pictures.latest("shade", shade.picture, shade.rect) : null;
  const grey = shade && shade.grey ? pictures.latest("grey", shade.grey, shade.rect) : null;

  // Ground that the shade does not cover yet would flash at full brightness.
  painter.context.save();
  if (shade) {
    painter.context.beginPath();
    painter.context.rect(...painter.toPixels(light ? light.rect : [0, 0, 0, 0]));
    painter.context.clip();
  }
  for (const tile of tiles) painter.picture(tile.ground);
  for (const tile of tiles) painter.picture(tile.draft);
  painter.picture(grey, "saturation");
  painter.picture(light, "multiply");
  painter.context.restore();
  painter.flood(UNEXPLORED, "lighten");

  /** @type {SeenTiles} */
  const seenTiles = new Map();
  for (const { rect, seen, isLoading } of tiles) {
    const shown = isLoading || pictures.isLoading("shade") ? earlier.get(`${rect}`) : { rect, seen };
    if (shown) seenTiles.set(`${rect}`, shown);
  }
  for (const { disc } of state.sprites) {
    if (![...seenTiles.values()].some((tile) => showsGroundUnder(tile, disc))) {
      painter.glow(centreOf(disc), disc[2] / 2 + PLAIN_GROUND_REACH, PLAIN_GROUND);
    }
  }
  for (const tile of tiles) painter.picture(tile.over);
  return seenTiles;
}

/** @param {import("./protocol.js").SeatTile} tile @param {PictureSlots} pictures */
function tilePictures({ ground, draft, over, rect, seen }, pictures) {
  const [groundKey, draftKey] = [`ground ${rect}`, `draft ${rect}`];
  const groundPicture = ground ? pictures.latest(groundKey, ground, rect) : null;
  // A draft stays until the ground that replaces it has loaded.
  const lastDraft = pictures.isLoading(groundKey) ? pictures.kept(draftKey) : null;
  return {
    rect,
    seen,
    ground: groundPicture,
    draft: draft ? pictures.latest(draftKey, draft, rect) : lastDraft,
    over: over ? pictures.latest(`over ${rect}`, over, rect) : null,
    isLoading: pictures.isLoading(groundKey) || (!!draft && pictures.isLoading(draftKey)),
  };
}

/** @param {{ rect: Box, seen: string }} tile @param {Box} disc */
function showsGroundUnder({ rect: [left, top, across, down], seen }, [x, y, width, height]) {
  for (let row = Math.max(0, Math.floor(y - top)); row < Math.min(down, y + height - top); row++) {
    const [first, end] = [Math.max(0, Math.floor(x - left)), Math.min(across, Math.ceil(x + width - left))];
    if (first < end && seen.slice(row * across + first, row * across + end).includes("1")) return true;
  }
  return false;
}

/** @param {SeatState} state */
function occupiedSquares(state) {
  /** @type {Point[]} */
  const squares = [];
  for (const { id, at, span } of state.all("token")) {
    if (!state.get("sprite", id)) continue;
    for (let x = 0; x < span; x++) for (let y = 0; y < span; y++) squares.push([at[0] + x, at[1] + y]);
  }
  return squares;
}

/** @param {Painter} painter @param {SeatState} state @param {Marks} marks */
export function paintUnderTokens(painter, state, marks) {
  for (const area of state.all("area")) painter.region(area.squares, AREA_COLOURS[area.style], 0.2);
  const reach = state.get("reach");
  if (reach && marks.reach) painter.region(reach.squares, COLOURS.party, 0.1, occupiedSquares(state));
  if (marks.area) painter.region(marks.area, COLOURS.danger, 0.35);
  if (marks.reach) for (const door of state.all("door")) painter.line(door.ends, COLOURS.accent, 5);
  if (marks.route) {
    const { squares, withinReach, span } = marks.route;
    const spots = squares.map(([x, y]) => centreOf([x, y, span, span]));
    painter.line(spots.slice(Math.max(0, withinReach - 1)), COLOURS.danger, 4);
    painter.line(spots.slice(0, withinReach), COLOURS.accent, 4);
  }
  for (const spot of marks.waypoints || []) painter.ring(spot, 0.12, COLOURS.accent, 5);
  if (marks.goal) painter.frame(marks.goal.box, marks.goal.isAllowed ? COLOURS.accent : COLOURS.danger);
}

/**
 * Rings a token that the card is about, or else the one whose turn it is, or else the player's own.
 * @param {Painter} painter
 * @param {import("./protocol.js").SeatToken} token
 * @param {Box} disc
 * @param {Marks} marks
 */
export function paintHighlight(painter, token, disc, { targets = [], threats = [], candidates = [] }) {
  const centre = centreOf(disc);
  const radius = disc[2] / 2 + 0.09;
  const picks = targets.filter((each) => each === token.id).length;
  const isThreat = threats.includes(token.id);
  if (picks || isThreat) painter.ring(centre, radius + 0.03, COLOURS.danger, 5);
  else if (candidates.includes(token.id)) painter.ring(centre, radius, COLOURS.white, 2.5);
  else if (token.active) painter.ring(centre, radius, COLOURS.accent, 3);
  else if (token.own) painter.ring(centre, radius, COLOURS.party, 2);
  if (picks > 1 || isThreat) {
    painter.badge([disc[0] + disc[2], disc[1]], isThreat ? "!" : `×${picks}`, COLOURS.danger);
  }
}
