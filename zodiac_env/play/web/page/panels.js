// The controls beside the board, for each stage of a game.

import { open } from "./api.js";
import { agentChoices, select } from "./forms.js";
import { primer } from "./learn.js";
import { button, el, signed } from "./viewer/dom.js";
import { roundSummary } from "./viewer/moves.js";

const PREPARING = "Getting ready. The very first time, this compiles for up to a minute.";

const control = (label, onclick, enabled = true) =>
  button(label, onclick, { "data-focus": label, disabled: !enabled });
const row = (...children) => el("div", { class: "row" }, children);

export function controls(screen) {
  const { view } = screen;
  const hasPeople = view.agents.includes(null);
  return [
    news(screen),
    !view.playing ? afterGame(screen) : hasPeople ? inPlay(screen) : watching(screen),
    waiting(screen),
    advice(screen.hint),
  ];
}

function news(screen) {
  const { view, isLatest, warns } = screen;
  const { players } = view.position;
  const since = view.moves.findLastIndex(({ seat }) => view.agents[seat] === null);
  const ended = view.moves.slice(view.playing ? Math.max(since, 0) : -1).findLast((move) => move.round_end);
  return [
    view.resigned !== null && el("p", { class: "note" }, `${players[view.resigned].name} resigned.`),
    view.playing && !isLatest && control("Back to the game", () => screen.go(view.moves.length)),
    isLatest && since >= 0 && ended && el("div", { class: "note" }, roundSummary(ended.round_end, players)),
    isLatest && warns && view.cautions.map((text) => el("p", { class: "note warning" }, text)),
    view.playing && view.moves.length < players.length && el("p", { class: "note" }, view.game.goal),
  ];
}

function inPlay(screen) {
  const { view } = screen;
  const onchange = (event) => screen.setWarnings(event.target.checked);
  const box = el("input", { type: "checkbox", checked: screen.warns, "data-focus": "warn", onchange });
  return row(
    control("Hint", () => screen.askHint(), screen.canChoose),
    control("Undo", () => screen.change("undo"), view.can_undo),
    control("Resign", () => confirm("Resign this game?") && screen.change("resign")),
    control("Rules", () => showRules(screen)),
    !view.secret && [download(view), el("label", { class: "field" }, box, "Warn of threats")],
  );
}

function watching(screen) {
  return row(
    control(screen.paused ? "Go on" : "Pause", () => screen.pause(!screen.paused)),
    control("Step", () => screen.think(), screen.paused && !screen.busy),
    control("Rules", () => showRules(screen)),
    download(screen.view),
  );
}

function afterGame(screen) {
  const { view, position } = screen;
  const goesOn = position.seat !== null;
  const playOn = () => {
    const seat = ({ name }, at) =>
      at === position.seat ? { name: view.agents[at] ? "" : name } : { agent: screen.rival };
    open("games", { source: view.id, at: screen.viewer.number, seats: position.players.map(seat) });
  };
  const unjudged = view.moves.length > 0 && !screen.analysis?.done;
  return [
    row(
      unjudged && control("Review", () => screen.review(), !screen.busy),
      view.setup && control("Rematch", () => open("games", { ...view.setup, seed: null })),
      control("Hint", () => screen.askHint(), goesOn && !screen.busy),
      download(view),
    ),
    row(
      control("Play on from here", playOn, goesOn),
      select("Opponent", agentChoices(screen.offered), screen.rival, (agent) => (screen.rival = agent)),
    ),
  ];
}

function waiting(screen) {
  const { busy, view, paused } = screen;
  if (busy?.isSlow) {
    const text = busy.activity === "preparing" ? PREPARING : busy.text();
    const cancel = control("Cancel", () => screen.cancel());
    return el("div", { class: "note busy", role: "status" }, el("span", {}, text), cancel);
  }
  const isHeld = paused && !busy && view.playing && view.agents.includes(null) && screen.agentIsOnTurn;
  return isHeld && control("Let the agent play", () => screen.pause(false));
}

function advice(hint) {
  if (!hint) return null;
  const line = ({ text, value, proved }) =>
    el("tr", {}, el("th", {}, text), el("td", {}, proved ?? (value === null ? "" : signed(value, 2))));
  return el(
    "div",
    { class: "note advice" },
    el("p", {}, el("b", {}, `${hint.offer.label}. `), hint.reason),
    el(
      "table",
      { class: "round" },
      el("tr", {}, el("th", {}, `According to ${hint.agent}`), el("th", {}, "value")),
      hint.candidates.map(line),
    ),
  );
}

function download({ id }) {
  return el("a", { class: "button", href: `api/games/${id}/record`, download: true }, "Download");
}

function showRules({ view, menu, element }) {
  const inPlay = view.position.players.map(({ role }) => role.toLowerCase());
  const dialog = el(
    "dialog",
    { onclose: () => dialog.remove() },
    el(
      "section",
      {},
      el("h1", {}, view.game.title),
      primer(view.game, menu.signs.filter(({ name }) => inPlay.includes(name))),
      button("Close", () => dialog.close(), { class: "primary" }),
    ),
  );
  element.append(dialog);
  dialog.showModal();
}
