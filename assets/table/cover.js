/** This module builds the screens that cover the page while a device has no seat, or nothing to see. */

/** @import { Child } from "./dom.js" */
/** @import { ClosedMessage } from "./protocol.js" */

import { box, button, element, withAttributes } from "./dom.js";
import { recall, remember } from "./storage.js";
import { _ } from "./words.js";

const MOST_NAME_LENGTH = 40;

/** Every cover shows this one element, since the picture cannot be fetched again once the table is gone. */
const logo = withAttributes(element("img", "logo"), { src: "/icon.svg", alt: "" });

/** @param {"still" | "waiting"} motion @param {string} title @param {string} advice @param {...Child} more */
function notice(motion, title, advice, ...more) {
  logo.className = `logo ${motion}`;
  return box(
    "cover-middle",
    logo,
    element("h1", "", title),
    advice && element("p", "quiet", advice),
    ...more,
  );
}

/** @param {() => void} join */
export function nameCover(join) {
  const field = withAttributes(element("input", ""), {
    "aria-label": _("Your name"),
    placeholder: _("Your name"),
    maxlength: String(MOST_NAME_LENGTH),
    autocomplete: "given-name",
    enterkeyhint: "go",
  });
  field.value = recall("name");
  field.addEventListener("input", () => remember("name", field.value.trim()));
  const form = element("form", "stack", field, element("button", "primary", _("Join")));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (recall("name")) join();
    else field.focus();
  });
  return notice("still", _("Join the table"), _("The GM will see your name, and let you in."), form);
}

export function scanCover() {
  const advice = _("Ask the GM to press Invite, and point your camera at the code.");
  const asBoard = button("plain", () => location.assign("/tv"), _("Use this screen as the board"));
  return notice("still", _("Scan the GM’s code"), advice, asBoard);
}

/** @param {boolean} hasFailed */
export function connectingCover(hasFailed) {
  const advice = _("Check that this device is on the same Wi-Fi as the GM’s computer.");
  return notice("waiting", _("Connecting…"), hasFailed ? advice : "");
}

export function waitingCover() {
  const advice = _("You have asked to join as {name}.", { name: recall("name") });
  return notice("waiting", _("Waiting for the GM"), advice);
}

/** @param {string} code */
export function boardCodeCover(code) {
  const advice = _("The GM admits the screen that shows this number.");
  return notice("waiting", _("Waiting for the GM"), advice, box("code", code));
}

export function darkCover() {
  return notice("still", _("Eyes on the GM"), _("The map will be back in a moment."));
}

/**
 * @param {ClosedMessage["code"]} code
 * @param {() => void} again
 * @returns {HTMLElement | null} nothing for a closing from which the page simply connects again.
 */
export function closedCover(code, again) {
  /** @param {string} title @param {string} advice @param {string} label */
  const offer = (title, advice, label, press = again) =>
    notice("still", title, advice, button("primary", press, label));
  switch (code) {
    case "version":
      return offer(_("Masume has been updated"), "", _("Reload"), () => location.reload());
    case "bad-invitation":
      return notice("still", _("This invitation has run out"), _("Scan the GM’s code again."));
    case "removed":
      return offer(_("You are not at the table"), _("The GM has removed this device."), _("Ask again"));
    case "replaced":
      return offer(_("Your seat is in another tab"), _("Only one tab can play at a time."), _("Play here"));
    case "full":
      return offer(_("The table is full"), _("Ask the GM to remove a device."), _("Try again"));
    case "ended":
      return notice("still", _("The GM has closed the table"), _("Thanks for playing."));
    default:
      return null;
  }
}
