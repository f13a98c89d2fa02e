// Who sits at the table.

import { el } from "./dom.js";

const SHORT_NAME = 16; // letters, which fit in half of a phone's width

export function playerRows({ players, seat, done }, art) {
  return players.map((player, index) => {
    const emblem = el("span", { class: "emblem" });
    emblem.innerHTML = art[player.emblem];
    const kinds = [
      index === seat && !done && "on-turn",
      player.won && "won",
      player.name.length > SHORT_NAME && "long",
    ];
    return el(
      "li",
      { class: kinds.filter(Boolean).join(" "), style: `--colour: ${player.colour}` },
      emblem,
      el(
        "span",
        { class: "who" },
        el("b", {}, player.name),
        " ",
        el("span", { class: "soft" }, [player.role, player.stock].filter(Boolean).join(", ")),
      ),
      player.score !== null && el("span", { class: "score" }, String(player.score)),
    );
  });
}
