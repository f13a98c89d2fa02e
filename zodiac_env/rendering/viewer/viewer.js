// A game on a page: the board, and beside it the players, the actions and any review.

import { Board } from "./board.js";
import { button, el, fill } from "./dom.js";
import { moveRow } from "./moves.js";
import { playerRows } from "./players.js";
import { findings, graph, verdictText } from "./verdicts.js";

const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Viewer {
  board = new Board();
  controls = el("div", { class: "controls" }); // for whoever shows the viewer
  number = null; // of the actions that lead to the position on show
  #status = el("div", { class: "status", "aria-live": "polite" });
  #players = el("ul", { class: "players" });
  #review = el("div", { class: "review" });
  #moves = el("ol", { class: "moves", "aria-label": "Actions" });
  #listed = [];
  #range = [0, 0];
  #go;

  /** `go(number)` is called when another position is wanted. */
  constructor(go) {
    this.#go = (number) => go(Math.max(this.#range[0], Math.min(number, this.#range[1])));
    const step = (label, sign, by) =>
      button(sign, () => this.#go(this.number + by), { "aria-label": label, title: label });
    const stepper = el(
      "div",
      { class: "stepper" },
      step("Start (Home)", "«", -Infinity),
      step("Back (←)", "‹", -1),
      step("Forward (→)", "›", 1),
      step("End (End)", "»", Infinity),
    );
    const side = [this.#players, this.controls, this.#review, stepper, this.#moves];
    this.element = el("div", { class: "viewer" }, this.#status, this.board.element, el("aside", {}, side));
  }

  onKey(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!(event.key in STEP_KEYS) || modified || event.target.closest("input, select, textarea")) return;
    event.preventDefault();
    this.#go(this.number + STEP_KEYS[event.key]);
  }

  /** `moves` are those after the `first` position. */
  show({ position, board, art, number, moves, first = 0, analysis = null }) {
    const step = this.number === null ? 0 : number - this.number;
    this.board.show(board, art, Math.abs(step) === 1 ? step : 0);
    [this.number, this.#range] = [number, [first, first + moves.length]];
    const { headline, detail, notes, players } = position;
    fill(this.#status, el("h2", {}, headline), el("p", { class: "soft" }, [detail, ...notes].join(" · ")));
    fill(this.#players, playerRows(position, art));

    const steps = new Map(analysis?.steps.map((one) => [one.number, one]));
    const next = steps.get(number + 1);
    fill(
      this.#review,
      analysis?.steps.length > 0 && [
        graph(analysis, players, this.#range[1], number, this.#go),
        verdictText(next, players) ?? el("p", { class: "verdict soft" }, `Reviewed by ${analysis.agent}.`),
        findings(analysis, this.#go),
      ],
    );
    if (next?.judgement) this.board.mark(next.offer, "hint");
    this.#list(moves, first, players, analysis, steps);
  }

  #list(moves, first, players, analysis, steps) {
    if (this.#listed[0] !== moves || this.#listed[1] !== analysis) {
      this.#listed = [moves, analysis];
      const row = (move, index) => {
        const number = first + index + 1;
        return moveRow(move, number, players, steps.get(number), () => this.#go(number));
      };
      fill(this.#moves, moves.map(row));
    }
    this.#moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.#moves.querySelector(`[data-number="${this.number}"]`);
    current?.setAttribute("aria-current", "step");
    const bottom = current ? current.offsetTop + current.offsetHeight : 0;
    // Later, since the controls above the list may yet change its height.
    requestAnimationFrame(() => (this.#moves.scrollTop = bottom - 0.7 * this.#moves.clientHeight));
  }
}
