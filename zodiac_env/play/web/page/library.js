// Ways into a game that exists: those that the server keeps, a record, or a position.

import { open, remove } from "./api.js";
import { field, select } from "./forms.js";
import { button, el } from "./viewer/dom.js";

export function gamesScreen({ kept }) {
  function row({ id, title, players, actions, playing, time }) {
    const when = new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const forget = async () => {
      if (!confirm("Delete this game for good?")) return;
      await remove(`games/${id}`);
      item.remove();
    };
    const item = el(
      "li",
      {},
      el(
        "a",
        { href: `#game/${id}` },
        el("b", {}, `${title}: ${players.join(", ")}`),
        el("span", { class: "soft" }, `${playing ? "In play" : "To review"} · ${actions} actions · ${when}`),
      ),
      button("Delete", forget),
    );
    return item;
  }
  const list = kept.length ? el("ul", { class: "kept" }, kept.map(row)) : el("p", {}, "None yet.");
  return el("div", { class: "screen" }, el("section", {}, el("h1", {}, "Your games"), list));
}

export function reviewScreen({ games }) {
  let game = games[0].name;
  const onchange = ({ target }) => target.files[0] && open("records", target.files[0]);
  const example = "signs=leo,pisces rings=3,0,5 movers=leo/pisces";
  const text = el("textarea", { "aria-label": "Position", rows: 4, placeholder: example });
  const titles = games.map(({ name, title }) => [name, title]);
  return el(
    "div",
    { class: "screen" },
    el(
      "section",
      {},
      el("h1", {}, "Review a record"),
      el("p", { class: "soft" }, "As zodiac play --save and zodiac evaluate --save-games write them."),
      field("Record", el("input", { type: "file", onchange })),
    ),
    el(
      "section",
      {},
      el("h1", {}, "Review a position"),
      el("p", { class: "soft" }, "As a record holds it, or as env.unwrapped.position() writes it."),
      text,
      el(
        "div",
        { class: "row" },
        select("Game", titles, game, (name) => (game = name)),
        button("Analyse", () => open("positions", { game, position: text.value }), { class: "primary" }),
      ),
    ),
  );
}
