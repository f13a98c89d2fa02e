// Who sits at the table.

import { el } from "./dom.js";

export function playerRows({ players, seat }, art) {
  return players.map((player, index) => {
    const emblem = el("span", { class: "emblem" });
    emblem.innerHTML = art[player.emblem];
    const row = el(
      "li",
      { class: index === seat ? "on-turn" : player.won ? "won" : "" },
      emblem,
      el("b", {}, player.name),
      el("span", { class: "soft" }, [player.role, player.stock].filter(Boolean).join(", ")),
      player.score !== null && el("span", { class: "score" }, String(player.score)),
    );
    row.style.setProperty("--colour", player.colour);
    return row;
  });
}
