// The picture with what lies over it: things to click, and arrows that show an action.

import { el, fill, shape } from "./dom.js";
import { Stage } from "./stage.js";

const ARROW_GAP = 20;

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
  #targets = new Map();
  #svg = shape(
    "svg",
    { role: "group", "aria-label": "The board" },
    this.#stage.element,
    this.#marks,
    this.#clickable,
  );
  element = el("div", { class: "board" }, this.#svg);

  show({ size, layers, targets }, art, direction) {
    this.#svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    this.element.style.setProperty("--ratio", size[0] / size[1]);
    this.#stage.show(layers, art, direction);
    this.#targets = new Map(
      targets.map(([word, left, top, right, bottom, round, label]) => [
        word,
        { left, top, right, bottom, round, label },
      ]),
    );
    this.mark(null);
  }

  /** Draws an action, or clears the one that is drawn. */
  mark(offer, kind = "") {
    const place = (word) => this.#targets.get(word);
    const words = offer?.arrows.length ? offer.targets.slice(0, 1) : (offer?.targets ?? []);
    this.#marks.setAttribute("class", `marks ${kind}`);
    fill(
      this.#marks,
      words.filter(place).map((word) => outline(place(word), { class: "ring" })),
      offer?.arrows.map(([from, to]) => arrow(place(from), place(to))),
    );
  }

  /** Makes every target clickable. Those in `live` have something to offer, and take the focus. */
  offer(live, onPick) {
    const target = ([word, place]) => {
      const pick = (event) => onPick(word, place.label, event.currentTarget);
      const onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        pick(event);
      };
      const roles = live.has(word) ? { class: "target live", role: "button", tabindex: 0 } : {};
      const attributes = { class: "target", "data-word": word, onclick: pick, onkeydown, ...roles };
      return outline(place, attributes, shape("title", {}, place.label));
    };
    fill(this.#clickable, onPick && [...this.#targets].map(target));
  }
}
