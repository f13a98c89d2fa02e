// What can be done with the thing that was clicked.

import { NARROW, button, capital, el } from "./viewer/dom.js";

export class Offers {
  #menu = null;
  #anchor = null;

  /** `play(offer)` plays one. `show(offer, preview)` draws it on the board, and null clears it. */
  constructor(container, play, show) {
    Object.assign(this, { container, play, show });
  }

  get isOpen() {
    return this.#menu !== null;
  }

  open(word, label, anchor, offers) {
    this.close();
    // First what happens on this very spot, and the plain before the elaborate.
    const rank = ({ targets }) => 10 * (targets[0] !== word) + targets.length;
    const rows = offers.toSorted((one, other) => rank(one) - rank(other)).map((offer) => this.#row(offer));
    const close = button("✕", () => this.close(true), { "aria-label": "Close", class: "close" });
    const attributes = { class: "offers", role: "dialog", "aria-label": label };
    this.#menu = el("div", attributes, el("header", {}, capital(label), close), rows);
    this.#menu.addEventListener("keydown", (event) => this.#onKey(event));
    this.#anchor = anchor;
    anchor.classList.add("picked");
    this.container.append(this.#menu);
    if (!NARROW.matches) this.#place();
    this.#menu.querySelector(".offer").focus({ preventScroll: true });
  }

  close(refocus = false) {
    if (!this.#menu) return;
    const menu = this.#menu;
    this.#menu = null;
    menu.remove();
    this.#anchor.classList.remove("picked");
    this.show(null);
    if (refocus) this.#anchor.focus({ preventScroll: true });
  }

  #row(offer) {
    const draw = () => this.show(offer, false);
    const marking = { class: "offer", "data-action": offer.action, onfocus: draw, onmouseenter: draw };
    return el(
      "div",
      { class: "row" },
      button(offer.label, () => this.play(offer), marking),
      offer.preview && button("Preview", () => this.show(offer, true)),
    );
  }

  /** Beside the thing, on the side that hides less of the board's middle, if it fits there. */
  #place() {
    const [room, thing, menu] = [this.container, this.#anchor, this.#menu].map((one) =>
      one.getBoundingClientRect(),
    );
    const sides = [thing.right + 6, thing.left - 6 - menu.width];
    if (thing.left < room.left + room.width / 2) sides.reverse();
    const left = sides.find((x) => x >= 0 && x + menu.width <= innerWidth) ?? 0;
    const top = Math.max(0, Math.min(thing.top, innerHeight - menu.height - 8));
    Object.assign(this.#menu.style, { left: `${left - room.left}px`, top: `${top - room.top}px` });
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const all = [...this.#menu.querySelectorAll(".row button")];
    all.at((all.indexOf(document.activeElement) + step) % all.length).focus();
  }
}
