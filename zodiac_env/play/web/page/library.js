// Ways into a game that exists: those that the server keeps, a record, or a position.

import { get, open, remove } from "./api.js";
import { field, refusal, row, select } from "./forms.js";
import { recall, remember } from "./memory.js";
import { button, capital, el } from "./viewer/dom.js";

const screen = (...sections) =>
  el(
    "div",
    { class: "screen" },
    sections.map((parts) => el("section", {}, parts)),
  );

export const missingScreen = (reason) =>
  screen([
    el("h1", {}, "This game cannot be opened"),
    el("p", {}, `${reason}.`),
    el("a", { href: "#games" }, "Your games"),
  ]);

function result({ players, playing, status, winners, resigned }) {
  if (playing) return "In play";
  if (!winners.length) return status === "truncated" ? "No winner" : "Unfinished";
  if (winners.length === players.length) return "A tie";
  const won = `${winners.map((seat) => players[seat]).join(" and ")} won`;
  return resigned === null ? won : `${won}: ${players[resigned]} resigned`;
}

function describe(game) {
  const when = new Date(1000 * game.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  if (game.fault) return [el("b", {}, game.fault), el("span", { class: "soft" }, when)];
  const players = game.players.map((name, seat) =>
    game.signs[seat] ? `${name} (${capital(game.signs[seat])})` : name,
  );
  return [
    el("b", {}, players.join(players.length === 2 ? " v " : ", ")),
    el("span", { class: game.playing ? "in-play" : "result" }, result(game)),
    el(
      "span",
      { class: "soft" },
      `${game.title} · ${game.actions} action${game.actions === 1 ? "" : "s"} · ${when}`,
    ),
  ];
}

export async function gamesScreen() {
  const { kept } = await get("games");
  function entry(game) {
    async function forget() {
      if (!confirm("Delete this game for good?")) return;
      await remove(`games/${game.id}`);
      item.remove();
    }
    const item = el(
      "li",
      {},
      el("a", { href: `#game/${game.id}` }, describe(game)),
      button("Delete", forget),
    );
    return item;
  }
  const list = kept.length ? el("ul", { class: "kept" }, kept.map(entry)) : el("p", {}, "None yet.");
  return screen([el("h1", {}, "Your games"), list]);
}

export function reviewScreen({ games }) {
  const form = { game: games[0].name, position: "", ...recall("review") };
  const set = (changes) => remember("review", Object.assign(form, changes));
  const [ofRecord, ofPosition] = [refusal(), refusal()];

  async function upload({ target }) {
    const [file] = target.files;
    if (!file) return;
    const content = await file.arrayBuffer();
    target.value = ""; // or choosing the same file again, once mended, would be no change
    await open("records", content).catch(
      (error) => (ofRecord.textContent = `${file.name}: ${error.message}`),
    );
  }
  const analyse = () => open("positions", form).catch((error) => (ofPosition.textContent = error.message));
  const example = "signs=leo,pisces rings=3,0,5 movers=leo/pisces";
  const oninput = ({ target }) => set({ position: target.value });
  return screen(
    [
      el("h1", {}, "Review a record"),
      el("p", { class: "soft" }, "As zodiac play --save and zodiac evaluate --save-games write them."),
      field("Record", el("input", { type: "file", onchange: upload })),
      ofRecord,
    ],
    [
      el("h1", {}, "Review a position"),
      el("p", { class: "soft" }, "A record's position line, or what env.unwrapped.position() writes."),
      el("textarea", { "aria-label": "Position", rows: 4, placeholder: example, oninput }, form.position),
      row(
        select(
          "Game",
          games.map(({ name, title }) => [name, title]),
          form.game,
          (game) => set({ game }),
        ),
        button("Analyse", analyse, { class: "primary" }),
      ),
      ofPosition,
    ],
  );
}
