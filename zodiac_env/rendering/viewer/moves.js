// The list of actions, each with what it brought about.

import { el, signed } from "./dom.js";

export const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export function roundSummary({ number, names, gains, totals }) {
  const cell = (tag, text) => el(tag, {}, String(text));
  const row = (name, seat) =>
    el("tr", {}, cell("th", name), cell("td", signed(gains[seat])), cell("td", totals[seat]));
  return el(
    "table",
    { class: "round" },
    el(
      "tr",
      {},
      [`Round ${number} ends`, "gained", "total"].map((text) => cell("th", text)),
    ),
    names.map(row),
  );
}

export const actionText = ({ action, power }) => action + (power ? " (power)" : "");

export function moveRow(move, number, players, verdict, onclick) {
  return el(
    "li",
    { "data-number": number, onclick, style: `--colour: ${players[move.seat].colour}` },
    el("span", { class: "number" }, String(number)),
    el("span", { class: "who" }, move.name),
    el(
      "span",
      { class: verdict?.judgement },
      actionText(move),
      MARKS[verdict?.judgement] && ` ${MARKS[verdict.judgement]}`,
    ),
    el("span", { class: "gain" }, move.gain ? signed(move.gain) : ""),
    move.events.map((event) => el("span", { class: "event" }, event)),
    move.round_end && roundSummary(move.round_end),
  );
}
