// The picture with what lies over it: things to click, and arrows that show an action.

import { el, refill, shape } from "./dom.js";
import { Stage } from "./stage.js";

const ARROW_GAP = 20;
const FADE = 20; // pixels at the foot of a board that goes on

function outline({ left, top, right, bottom, round }, attributes, ...children) {
  const [width, height] = [right - left, bottom - top];
  const box = { x: left, y: top, width, height, rx: round ? width / 2 : 7 };
  return shape("rect", { ...box, ...attributes }, ...children);
}

function arrow(from, to) {
  const [x, y] = [(from.left + from.right) / 2, (from.top + from.bottom) / 2];
  const [across, down] = [(to.left + to.right) / 2 - x, (to.top + to.bottom) / 2 - y];
  const end = Math.hypot(across, down) - ARROW_GAP / 2;
  return shape("path", {
    class: "arrow",
    d: `M${ARROW_GAP} -5H${end - 18}V-14L${end} 0L${end - 18} 14V5H${ARROW_GAP}z`,
    transform: `translate(${x} ${y}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})`,
  });
}

export class Board {
  #stage = new Stage();
  #marks = shape("g", { class: "marks" });
  #clickable = shape("g");
  #svg = shape(
    "svg",
    { role: "group", "aria-label": "The board" },
    this.#stage.element,
    this.#marks,
    this.#clickable,
  );
  #pane = el("div", { class: "pane", onscroll: () => this.#showMore() }, this.#svg);
  element = el("div", { class: "board", tabindex: -1 }, this.#pane);
  #shown = null;
  #marked = "";
  #offeredOn = null;
  #targets = new Map();

  constructor() {
    const sizes = new ResizeObserver(() => {
      this.#bringIntoView();
      this.#showMore();
    });
    for (const part of [this.#pane, this.#svg]) sizes.observe(part);
  }

  show(board, art, direction) {
    if (board === this.#shown) return;
    const { size, scrolls, layers, targets } = (this.#shown = board);
    this.#svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    this.element.classList.toggle("scrolls", scrolls);
    this.element.style.setProperty("--width", `${size[0]}px`);
    this.#stage.show(layers, art, direction);
    this.#targets = new Map(
      targets.map(([word, left, top, right, bottom, round, label]) => [
        word,
        { left, top, right, bottom, round, label },
      ]),
    );
  }

  /** Draws an action, if there is one, and outlines the things that the notes speak of. */
  mark(offer, kind, notes) {
    const place = (word) => this.#targets.get(word);
    const acting = offer?.arrows.length ? offer.targets.slice(0, 1) : (offer?.targets ?? []);
    const outlines = (words, name) =>
      words.filter(place).map((word) => outline(place(word), { class: name }));
    this.#marks.setAttribute("class", `marks ${kind}`);
    refill(
      this.#marks,
      notes.map(({ targets, warns }) => outlines(targets, warns ? "noted warns" : "noted")),
      outlines(acting, "ring"),
      offer?.arrows.map(([from, to]) => arrow(place(from), place(to))),
    );
    const marked = String([acting, notes.map(({ targets }) => targets)]);
    if (marked !== this.#marked) this.#bringIntoView();
    this.#marked = marked;
  }

  /** Makes every target clickable. Those in `live` have something to offer, and take the focus. */
  offer(live, picked, onPick) {
    const target = ([word, place]) => {
      const onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        onPick(word);
      };
      const kinds = ["target", live.has(word) && "live", word === picked && "picked"];
      const attributes = { class: kinds.filter(Boolean).join(" "), "data-word": word, "data-focus": word };
      const roles = live.has(word) ? { role: "button", tabindex: 0 } : { tabindex: -1 };
      const listeners = { onclick: () => onPick(word), onkeydown };
      return outline(place, { ...attributes, ...roles, ...listeners }, shape("title", {}, place.label));
    };
    refill(this.#clickable, onPick && [...this.#targets].map(target));
    if (!onPick || this.#offeredOn === this.#shown) return;
    this.#offeredOn = this.#shown;
    this.#pane.scrollTop = 0; // where a new choice's things are
    this.#bringIntoView();
  }

  target(word) {
    return [...this.#clickable.children].find(({ dataset }) => dataset.word === word);
  }

  /** Whether more lies below, since a phone shows no scroll bar. */
  #showMore() {
    const { scrollTop, clientHeight, scrollHeight } = this.#pane;
    this.element.classList.toggle("goes-on", scrollHeight - scrollTop - clientHeight > 1);
  }

  /** The marked action, without scrolling the page as `scrollIntoView` would. */
  #bringIntoView() {
    const mark = this.#marks.querySelector(".ring");
    if (!mark) return;
    const [pane, box] = [this.#pane.getBoundingClientRect(), mark.getBoundingClientRect()];
    this.#pane.scrollTop += Math.max(0, box.bottom + FADE - pane.bottom) + Math.min(0, box.top - pane.top);
  }
}
