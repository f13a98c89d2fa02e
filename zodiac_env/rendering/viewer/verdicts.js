// A review: the graph of the value, and the verdict on one action.

import { button, capital, el, shape, signed } from "./dom.js";
import { MARKS } from "./moves.js";
import { note, sentences } from "./notes.js";

const [GRAPH_WIDTH, GRAPH_HEIGHT] = [360, 72];

export function graph(analysis, players, [first, last], current, go) {
  const x = (number) => (GRAPH_WIDTH * (number - first)) / Math.max(last - first, 1);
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
    go(first + Math.round(((last - first) * (event.clientX - box.left)) / box.width));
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

/** It leads on to the position before the action, with the better one or else the player's hand. */
export function verdict(step, isBefore, hasHands, go) {
  const worth = (value) => (value === null ? "" : ` (${signed(value, 2)})`);
  const marked = { "data-focus": "verdict", "data-step": step.number };
  const onward = step.better ? "Show better" : hasHands && "Show hand";
  const turn = isBefore
    ? button("Back", () => go(step.number), marked)
    : onward && button(onward, () => go(step.number - 1, true), marked);
  if (isBefore && step.better) {
    const heading = el("b", {}, `Better was ${step.best}${worth(step.best_value)}.`);
    return note("verdict advice", turn, el("p", {}, heading, sentences(step.better.notes)));
  }
  return note(
    "verdict",
    turn,
    el(
      "p",
      {},
      step.judgement && el("b", { class: step.judgement }, `${capital(step.judgement)}. `),
      `${step.player} played ${step.action}${worth(step.value)}.`,
      sentences(step.notes),
      step.proved && ` A ${step.proved} is proved.`,
      step.better && ` Better was ${step.best}.`,
    ),
  );
}

/** For `Board.mark`. `isTheirs` is whether the board shows what the step's player saw. */
export function verdictMarks(step, isBefore, isTheirs) {
  if (!isBefore) return [null, "", step && isTheirs ? step.notes : []];
  return step.better ? [step.better.offer, "hint", step.better.notes] : [step.offer, "", step.notes];
}

/** A button that goes round the actions that were faulted, if there are any. */
export function nextMistake(analysis, current, go) {
  const numbers = analysis.steps.filter(({ judgement }) => judgement).map(({ number }) => number);
  const next = numbers.find((number) => number > current) ?? numbers[0];
  const marked = { "aria-label": "Next mistake", "data-next": next, "data-repeats": true };
  return next !== undefined && button("Mistake ›", () => go(next), marked);
}

export function findings(analysis, go) {
  const steps = new Map(analysis.steps.map((step) => [step.number, step]));
  const mistake = (number) => {
    const { judgement, action } = steps.get(number);
    return button(`${number}. ${action} ${MARKS[judgement]}`, () => go(number), { class: judgement });
  };
  return el(
    "div",
    { class: "findings" },
    el(
      "span",
      { class: "soft" },
      analysis.mistakes.length ? `Costliest, says ${analysis.agent}:` : `${analysis.agent} finds no mistake.`,
    ),
    analysis.mistakes.map(mistake),
    analysis.lost.map(({ number, text }) => button(text, () => go(number))),
  );
}
