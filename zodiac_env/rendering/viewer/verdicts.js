// A review: the graph of the value, and the verdict on one action.

import { button, capital, el, shape, signed } from "./dom.js";
import { MARKS } from "./moves.js";

const [GRAPH_WIDTH, GRAPH_HEIGHT] = [360, 96];

export function graph(analysis, players, total, current, go) {
  const x = (number) => (GRAPH_WIDTH * number) / Math.max(total, 1);
  const y = (value) => (GRAPH_HEIGHT / 2) * (1 - 0.92 * value);
  const curve = ({ seat, points }) => {
    const line = points.map(([number, value]) => `${x(number)},${y(value)}`).join(" ");
    const { colour } = players[seat];
    const values = new Map(points);
    const faults = analysis.steps.filter((step) => step.judgement && values.has(step.number));
    return [
      shape("polyline", { points: line, fill: "none", stroke: colour, "stroke-width": 1.5 }),
      faults.map(({ number, judgement }) =>
        shape("circle", { class: judgement, cx: x(number), cy: y(values.get(number)), r: 3 }),
      ),
    ];
  };
  const onclick = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    go(Math.round((total * (event.clientX - box.left)) / box.width));
  };
  const meaning = analysis.duel ? `Up is better for ${players[0].name}` : "Each player's value";
  return shape(
    "svg",
    { class: "graph", viewBox: `0 0 ${GRAPH_WIDTH} ${GRAPH_HEIGHT}`, role: "img", onclick },
    shape("title", {}, meaning),
    shape("path", { class: "axis", d: `M0 ${y(0)}H${GRAPH_WIDTH}` }),
    shape("text", { x: 5, y: 12 }, meaning),
    analysis.curves.map(curve),
    shape("path", { class: "cursor", d: `M${x(current)} 0V${GRAPH_HEIGHT}` }),
  );
}

/** Of the action that comes next, so that the better one can be drawn on the board. */
export function verdictText(step, players) {
  if (!step) return null;
  const valued = (action, value) => action + (value === null ? "" : ` (${signed(value, 2)})`);
  const played = `${players[step.seat].name} played ${valued(step.action, step.value)}.`;
  const proof = step.proved ? ` A ${step.proved} is proved.` : "";
  if (!step.judgement) return el("p", { class: "verdict" }, `Here ${played}${proof}`);
  return el(
    "p",
    { class: "verdict" },
    el("b", { class: step.judgement }, `${capital(step.judgement)}. `),
    `${played}${proof} Better was ${valued(step.best, step.best_value)}.`,
  );
}

export function findings(analysis, go) {
  const steps = new Map(analysis.steps.map((step) => [step.number, step]));
  const mistake = (number) => {
    const { judgement, action } = steps.get(number);
    return button(`${number}. ${action} ${MARKS[judgement]}`, () => go(number - 1), { class: judgement });
  };
  return el(
    "div",
    { class: "findings" },
    analysis.mistakes.length > 0 && el("span", { class: "soft" }, "Costliest:"),
    analysis.mistakes.map(mistake),
    analysis.lost.map(({ number, text }) => button(text, () => go(number - 1))),
  );
}
