// The controls for each stage of a game: those always at hand, and the rest.

import { open } from "./api.js";
import { standIn } from "./coach.js";
import { checkbox, row, select, showDialog } from "./forms.js";
import { rules, signCard } from "./learn.js";
import { button, el } from "./viewer/dom.js";

export function buttons(screen) {
  const { view, position, paused, busy, analysis } = screen.state;
  const hint = (enabled) => button("Hint", enabled && (() => screen.askHint()));
  const showRules = button("Rules", () => rulesDialog(screen));
  if (!view.playing) {
    return [
      view.moves.length > 0 && !analysis?.done && button("Review", !busy && (() => screen.review())),
      view.played_here && button("Rematch", () => rematch(screen)),
      hint(position.seat !== null),
      showRules,
    ];
  }
  if (view.agents.includes(null)) {
    const undo = button("Undo", view.can_undo && (() => screen.undo()), { "data-repeats": true });
    return [hint(screen.canChoose), undo, showRules, button("Resign", () => resign(screen))];
  }
  return [
    button(paused ? "Go on" : "Pause", () => screen.pause(!paused), { "data-focus": "pause" }),
    button("Step", paused && !busy && (() => screen.think()), { "data-repeats": true }),
    showRules,
  ];
}

export function more(screen) {
  const { view, position, rival, tips, warns } = screen.state;
  const download = el(
    "a",
    { class: "button", href: `api/${screen.path}/record`, download: true },
    "Download",
  );
  if (view.playing) {
    const hasPeople = view.agents.includes(null);
    return [
      hasPeople && checkbox("Tips", tips, (on) => screen.prefer("tips", on)),
      hasPeople && !view.secret && checkbox("Warnings", warns, (on) => screen.prefer("warns", on)),
      !view.secret && download,
    ];
  }
  return [
    button("Play on from here", position.seat !== null && (() => playOn(screen))),
    select("Opponent", screen.offered.agents, rival, (agent) => screen.update({ rival: agent })),
    download,
  ];
}

/** Its button never takes the focus, or the last player's next press of Enter would be on it. */
export function cover(screen) {
  const { hand_over, position } = screen.state.view;
  if (!hand_over || !screen.isLatest) return null;
  const label = `I am ${position.players[position.seat].name}: show my hand`;
  return button(label, () => screen.reveal(), { class: "primary" });
}

function resign(screen) {
  const { agents, position } = screen.state.view;
  const people = position.players
    .map(({ name }, seat) => ({ name, seat }))
    .filter(({ seat }) => agents[seat] === null);
  const giveUp = ({ seat }) => screen.change("resign", { seat });
  if (people.length === 1) return confirm("Resign this game?") && giveUp(people[0]);
  showDialog(
    "Who resigns?",
    row(people.map((person) => button(`${person.name} resigns`, () => giveUp(person)))),
  );
}

function rematch(screen) {
  const start = (agent) => open(`${screen.path}/rematch`, { agent });
  return screen.state.view.absent.length
    ? showDialog("Who plays?", standIn(screen, "Start", start))
    : start(null);
}

function playOn(screen) {
  const { view, position, rival } = screen.state;
  const seat = ({ name }, at) =>
    at === position.seat ? { name: view.agents[at] ? "" : name } : { agent: rival };
  return open("games", { source: view.id, at: position.number, seats: position.players.map(seat) });
}

function rulesDialog(screen) {
  const { view, menu } = screen.state;
  const card = ([sign, power]) =>
    signCard(
      menu.signs.find(({ name }) => name === sign),
      power,
    );
  showDialog(
    view.game.title,
    rules(view.game),
    el("div", { class: "signs" }, Object.entries(view.game.powers).map(card)),
  );
}
