// One gesture presses one thing. The rest of a double tap, or of a held key, would otherwise land
// on whatever the first press brought up: an entry of a menu, or the button that shows a hand.

import { el } from "./viewer/dom.js";

const DOUBLE_TAP_TIME = 500;
const shield = el("div", { class: "shield" });
let lifting;

function shieldSpot(event) {
  const isPress =
    event.target.closest("button, a, .target, .shield") && !event.target.closest("[data-repeats]");
  if (!isPress || event.detail === 0) return; // which is a click by keyboard
  Object.assign(shield.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  (document.querySelector("dialog[open]") ?? document.body).append(shield);
  clearTimeout(lifting);
  lifting = setTimeout(() => shield.remove(), DOUBLE_TAP_TIME);
}

function dropHeldKey(event) {
  const presses = event.key === "Enter" || event.key === " ";
  if (!event.repeat || !presses || !event.target.closest("button, a, .target")) return;
  if (event.target.closest("[data-repeats]")) return;
  event.preventDefault();
  event.stopPropagation();
}

shield.addEventListener("mousedown", (event) => event.preventDefault()); // which would take the focus
addEventListener("click", shieldSpot);
addEventListener("keydown", dropHeldKey, true);
