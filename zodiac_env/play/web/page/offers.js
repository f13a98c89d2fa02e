// The menu of the thing that was clicked: what can be done with it, and which rule forbids the rest.

import { button, capital, el, refill } from "./viewer/dom.js";

export class Offers {
  #menu = el("div", { class: "offers", role: "dialog", onkeydown: (event) => this.#onKey(event) });

  constructor(board, screen) {
    Object.assign(this, { board, screen });
    board.element.append(this.#menu);
  }

  draw() {
    const { picked, view } = this.screen.state;
    const anchor = this.board.target(picked);
    if (!anchor) return refill(this.#menu);
    // First what happens on this very spot, and the plain before the elaborate.
    const rank = ({ targets }) => 10 * (targets[0] !== picked) + targets.length;
    const offers = view.offers.filter(({ targets }) => targets.includes(picked));
    const close = button("✕", () => this.screen.unpick(), { "aria-label": "Close", class: "close" });
    this.#menu.ariaLabel = anchor.textContent;
    refill(
      this.#menu,
      el("header", {}, capital(anchor.textContent), close),
      offers.toSorted((one, other) => rank(one) - rank(other)).map((offer) => this.#row(offer)),
      view.refusals[picked]?.map((reason) => el("p", { class: "refusal" }, `${capital(reason)}.`)),
    );
    this.#place(anchor);
  }

  focus() {
    (this.#menu.querySelector(".offer") ?? this.#menu.querySelector(".close")).focus({ preventScroll: true });
  }

  #row({ action, label, preview, warning }) {
    const { screen } = this;
    const point = () => screen.point(action);
    const marking = { class: "offer", "data-action": action, onfocus: point, onmouseenter: point };
    const warned = screen.state.warns && warning && el("small", { class: "warns" }, `⚠ ${warning.text}`);
    return el(
      "div",
      { class: "row" },
      button([label, warned], () => screen.play(action), marking),
      preview && button("Preview", () => screen.togglePreview(action)),
    );
  }

  /** Beside the thing, on the side that hides less of the board's middle. A phone ignores it. */
  #place(anchor) {
    const [room, thing, menu] = [this.board.element, anchor, this.#menu].map((one) =>
      one.getBoundingClientRect(),
    );
    const sides = [thing.right + 6, thing.left - 6 - menu.width];
    if (thing.left < room.left + room.width / 2) sides.reverse();
    const left = sides.find((x) => x >= 0 && x + menu.width <= innerWidth) ?? 0;
    const top = Math.max(0, Math.min(thing.top, innerHeight - menu.height - 8));
    this.#menu.style.setProperty("--left", `${left - room.left}px`);
    this.#menu.style.setProperty("--top", `${top - room.top}px`);
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const all = [...this.#menu.querySelectorAll(".row button")];
    all.at((all.indexOf(document.activeElement) + step) % all.length)?.focus();
  }
}
