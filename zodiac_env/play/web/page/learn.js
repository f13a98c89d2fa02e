// The goal, the rules in brief, and each sign's card.

import { capital, el } from "./viewer/dom.js";

export function signCard({ name, glyph, dates }, power, tag = "div", attributes = {}) {
  return el(
    tag,
    { class: "sign", ...attributes },
    el("span", { class: "glyph", "aria-hidden": "true" }, `${glyph}\uFE0E`), // not as an emoji
    el("b", {}, capital(name)),
    el("small", { class: "soft" }, dates.map((date) => date.replace(/(\D{4})\D+/, "$1")).join(" – ")),
    power && el("span", { class: "power" }, power),
  );
}

export function primer({ goal, rules, powers }, signs) {
  const cards = signs.filter(({ name }) => powers[name]).map((sign) => signCard(sign, powers[sign.name]));
  return [
    el("p", { class: "goal" }, goal),
    el("ul", { class: "rules" }, rules.map((rule) => el("li", {}, rule))),
    cards.length > 0 && el("div", { class: "signs" }, cards),
  ];
}

export function learnScreen({ games, signs }) {
  return el(
    "div",
    { class: "screen" },
    games.map((game) => el("section", {}, el("h1", {}, game.title), primer(game, signs))),
    el(
      "section",
      {},
      el("h1", {}, "On this page"),
      el(
        "p",
        {},
        "Click a space, a piece or a card to see what you can do there. With the keyboard, Tab and " +
          "Enter do the same. ← and → step through the game, H is a hint and U takes back.",
      ),
      el("p", { class: "soft" }, "An independent implementation, not endorsed by the games' makers."),
    ),
  );
}
