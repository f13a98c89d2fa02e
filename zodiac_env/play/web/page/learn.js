// The goal, the rules in brief, and each sign's card.

import { open } from "./api.js";
import { row } from "./forms.js";
import { recall, remember } from "./memory.js";
import { button, capital, el } from "./viewer/dom.js";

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

export function rules(game) {
  return [
    el("p", { class: "goal" }, game.goal),
    el(
      "ul",
      { class: "rules" },
      game.rules.map((rule) => el("li", {}, rule)),
    ),
  ];
}

export function learnScreen({ games, signs }) {
  function primer(game) {
    const cards = signs
      .filter(({ name }) => game.powers[name])
      .map((sign) => signCard(sign, game.powers[sign.name]));
    return el(
      "section",
      {},
      el("h1", {}, game.title),
      rules(game),
      cards.length > 0 && el("div", { class: "signs" }, cards),
    );
  }
  function guided({ name, title, players, usual_opponent }) {
    const seats = Array.from({ length: players }, (_, at) => ({ agent: at ? usual_opponent : null }));
    function start() {
      const others = recall("learnt").filter((key) => !key.startsWith(`${name} `));
      for (const key of ["tips", "warns"]) remember(key, true);
      remember("learnt", others);
      return open("games", { game: name, seats });
    }
    return button(`Learn ${title}`, start, { class: "primary" });
  }
  return el(
    "div",
    { class: "screen" },
    el(
      "section",
      {},
      el("p", {}, "A guided game teaches each rule as it comes up, so there is no need to read on."),
      row(games.map(guided)),
    ),
    games.map(primer),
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
