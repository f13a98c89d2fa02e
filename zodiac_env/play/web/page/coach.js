// What the page tells the player, the most urgent first, and what it marks on the board to match.

import { row, select } from "./forms.js";
import { button, el, signed } from "./viewer/dom.js";
import { actionText, roundSummary } from "./viewer/moves.js";
import { note, sentences } from "./viewer/notes.js";

export function notes(screen) {
  const { view } = screen.state;
  const latest = screen.isLatest && (view.playing || !screen.state.analysis) ? sinceOwnAction(view) : [];
  const events = latest.flatMap((move) => move.events);
  const ended = latest.findLast((move) => move.round_end);
  const actions = latest.map(
    (move) => `${move.name}: ${actionText(move)}${move.gain ? ` (${signed(move.gain)})` : ""}`,
  );
  return [
    holdUp(screen),
    warnings(screen).map(({ text }) => note("warning", text)),
    screen.hint && advice(screen.hint),
    view.playing && !screen.isLatest && button("Back to the game", () => screen.go(Infinity)),
    screen.lesson && lesson(screen),
    ended && note("news", roundSummary(ended.round_end)),
    events.length > 0 && note("news", el("b", {}, `${events.join(". ")}.`)),
    view.handicap && view.moves.length < 3 ? note("news", view.handicap) : null,
    actions.length > 0 && note("soft", actions.join(" · ")),
  ];
}

/** For `Board.mark`, or null to leave the marks to a review. */
export function marks(screen) {
  const { view, pointed, preview, warns } = screen.state;
  const offer = view.offers.find(({ action }) => action === pointed);
  if (preview) return [null, "", []];
  if (offer) return [offer, "", warns && offer.warning ? [offer.warning] : []];
  if (screen.hint) return [screen.hint.offer, "hint", screen.hint.notes];
  return screen.canChoose ? [null, "", [screen.lesson ?? [], warnings(screen)].flat()] : null;
}

const warnings = (screen) => (screen.canChoose && screen.state.warns ? screen.state.view.cautions : []);

/** With that action itself, whose consequences may be news to its player. */
function sinceOwnAction({ moves, agents, position, playing }) {
  const isOwn = ({ seat }) =>
    agents[position.seat] === null ? seat === position.seat : agents[seat] === null;
  const since = playing && agents.includes(null) ? Math.max(0, moves.findLastIndex(isOwn)) : -1;
  return moves.slice(since);
}

/** Whatever the game is waiting for. */
function holdUp(screen) {
  const { view, busy, failure, paused } = screen.state;
  if (view.playing && view.absent.length) {
    return note(
      "ask",
      standIn(screen, "Go on", (agent) => screen.change("reseat", { agent })),
    );
  }
  if (failure)
    return note(
      "warning",
      button("Try again", () => screen.pause(false)),
      failure,
    );
  if (busy?.isSlow)
    return note(
      "busy",
      el("span", {}, waitingFor(screen.state)),
      button("Cancel", () => screen.cancel()),
    );
  const isHeld = paused && !busy && view.agents.includes(null) && screen.agentIsOnTurn;
  return isHeld && button("Let the agent play", () => screen.pause(false));
}

function waitingFor({ busy, analysis, view }) {
  const { what, who, activity, seconds } = busy;
  const time = seconds > 1 ? ` (${seconds} s)` : "";
  if (activity === "preparing") {
    const purpose = { think: `for ${who} to play`, hint: "to give hints", review: "to review" }[what];
    return `Getting ready ${purpose}${time}. After an install, compiling takes a minute or two, once.`;
  }
  if (what === "review") return `Reviewed ${analysis?.steps.length ?? 0} of ${view.moves.length} actions.`;
  return `${what === "think" ? `${who} is thinking` : "Looking for the best action"}${time}.`;
}

/** Asks who should play for the agents that the server lacks. */
export function standIn(screen, label, onChoose) {
  const { view, rival } = screen.state;
  return [
    el(
      "p",
      {},
      `The server was started without ${view.absent.join(" and ")}. Name it in --agents, or choose who should play instead.`,
    ),
    row(
      select("Who plays instead", screen.offered.agents, rival, (agent) => screen.update({ rival: agent })),
      button(label, () => onChoose(screen.state.rival)),
    ),
  ];
}

function lesson(screen) {
  const { key, text } = screen.lesson;
  return note(
    "lesson",
    button("Got it", () => screen.learn(key)),
    text,
  );
}

function advice({ agent, offer, notes, figures, candidates }) {
  const line = ({ text, value, proved }) =>
    el("tr", {}, el("th", {}, text), el("td", {}, proved ?? (value === null ? "" : signed(value, 2))));
  return note(
    "advice",
    el("p", {}, el("b", {}, `${offer.label}.`), sentences(notes)),
    el(
      "details",
      { class: "soft" },
      el("summary", {}, `According to ${agent}`),
      el("p", {}, figures),
      el(
        "table",
        { class: "round" },
        el("tr", {}, el("th", {}, "action"), el("th", {}, "value")),
        candidates.map(line),
      ),
    ),
  );
}
