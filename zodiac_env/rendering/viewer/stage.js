// The picture, as layers that Python drew. A layer with a key keeps its identity, and so can move.

import { shape } from "./dom.js";

const DURATION = 280;
const ARC_STEPS = 10;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

const transformOf = ({ x, y, degrees, scale }) =>
  `translate(${x}px, ${y}px) rotate(${degrees}deg) scale(${scale})`;
const shortestTurn = (from, to) => ((to - from + 540) % 360) - 180;

/** While a ring turns, all that moves goes round its centre. */
function path(from, to, pivot) {
  const polar = ({ x, y }) => [
    Math.hypot(x - pivot.x, y - pivot.y),
    (Math.atan2(y - pivot.y, x - pivot.x) * 180) / Math.PI,
  ];
  if (!pivot) return [from, to];
  const [[near, start], [far, end]] = [polar(from), polar(to)];
  return Array.from({ length: ARC_STEPS + 1 }, (_, step) => {
    const share = step / ARC_STEPS;
    const radius = near + (far - near) * share;
    const angle = ((start + shortestTurn(start, end) * share) * Math.PI) / 180;
    return {
      x: pivot.x + radius * Math.cos(angle),
      y: pivot.y + radius * Math.sin(angle),
      degrees: from.degrees + shortestTurn(from.degrees, to.degrees) * share,
      scale: to.scale,
    };
  });
}

export class Stage {
  element = shape("g", { "aria-hidden": "true" });
  #layers = [];

  /** `direction` is 1 for the next position, -1 for the one before, and 0 for a jump. */
  show(rows, art, direction) {
    const spare = Map.groupBy(this.#layers, (layer) => layer.name);
    const known = (layer, earlier) => (direction === (earlier ? -1 : 1) && layer.was) || layer.key;
    const before = new Map(this.#layers.map((layer) => [known(layer, true), layer]));
    this.#layers = rows.map(([name, key, x, y, degrees, scale, was]) => {
      const node = spare.get(name)?.pop()?.node ?? Object.assign(shape("g"), { innerHTML: art[name] });
      const layer = { name, key, x, y, degrees, scale, was, node };
      for (const animation of node.getAnimations()) animation.cancel();
      node.style.transform = transformOf(layer);
      return layer;
    });
    this.element.replaceChildren(...this.#layers.map((layer) => layer.node));
    if (!direction || STILL.matches) return;

    const pairs = this.#layers.filter((to) => to.key).map((to) => [before.get(known(to, false)), to]);
    const pivot = pairs.find(([from, to]) => from && from.degrees !== to.degrees)?.[1];
    const timing = { duration: DURATION * (pivot ? 1.6 : 1), easing: "ease-in-out" };
    for (const [from, to] of pairs) {
      if (!from) to.node.animate({ opacity: [0, 1] }, timing);
      else if (transformOf(from) !== transformOf(to)) {
        to.node.animate({ transform: path(from, to, pivot).map(transformOf) }, timing);
      }
    }
  }
}
