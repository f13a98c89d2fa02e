// A game on a page. It draws what it is given, and keeps no state of the game's.

import { Board } from "./board.js";
import { button, el, fill, refill } from "./dom.js";
import { moveRow } from "./moves.js";
import { playerRows } from "./players.js";
import { findings, graph, nextMistake, verdict, verdictMarks } from "./verdicts.js";

const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Viewer {
  board = new Board();
  #status = el("div", { class: "status", "aria-live": "polite" });
  #players = el("ul", { class: "players" });
  #notes = el("div", { class: "notes", "aria-live": "polite" });
  #buttons = el("div", { class: "buttons" });
  #more = el("div", { class: "more" });
  #review = el("div", { class: "review" });
  #moves = el("ol", { class: "moves", "aria-label": "Actions", "data-repeats": true });
  #drawn = {};
  #step;
  #go;

  /** `go(number, isBefore)` asks for the position after so many actions, and `step(by)` for one near it. */
  constructor(go, step) {
    this.#step = step;
    new ResizeObserver(() => this.#point(this.#drawn.current)).observe(this.#moves);
    this.#go = (...place) => {
      scrollTo({ top: 0, behavior: "smooth" }); // since on a phone the list lies below the board
      go(...place);
    };
    const stepping = (label, sign, by) => button(sign, () => step(by), { "aria-label": label, title: label });
    const stepper = el(
      "div",
      { class: "stepper", "data-repeats": true },
      stepping("Start (Home)", "«", -Infinity),
      stepping("Back (←)", "‹", -1),
      stepping("Forward (→)", "›", 1),
      stepping("End (End)", "»", Infinity),
    );
    const controls = el(
      "div",
      { class: "controls" },
      el("div", { class: "bar" }, this.#buttons, stepper),
      this.#notes,
    );
    this.element = el(
      "div",
      { class: "viewer", tabindex: -1 },
      el(
        "div",
        { class: "front" },
        el("header", {}, this.#status, this.#players),
        this.board.element,
        controls,
      ),
      el("aside", {}, this.#more, this.#review, this.#moves),
    );
  }

  onKey(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!(event.key in STEP_KEYS) || modified) return;
    event.preventDefault();
    this.#step(STEP_KEYS[event.key]);
  }

  /**
   * `moves` are those after the `first` position. The verdict is that of the action which led to
   * `position`, or with `isBefore` that of the next. `own` is what a live game adds: its `notes`,
   * `buttons` and `more`; its `marks` in place of the verdict's; and a `preview` in place of the board.
   */
  show({ position, moves, first = 0, analysis = null, isBefore = false }, own = {}) {
    const { number, headline, detail, notes, players, art } = position;
    const current = number + isBefore;
    const steps = new Map(analysis?.steps.map((one) => [one.number, one]));
    const step = steps.get(current);

    const shown = own.preview ?? position;
    const moved = shown.number - this.#drawn.number;
    this.board.show(shown.board, shown.art, Math.abs(moved) === 1 ? moved : 0);
    const isTheirs = !analysis?.hands || position.seat === step?.seat;
    this.board.mark(...(own.marks ?? verdictMarks(step, isBefore, isTheirs)));

    refill(this.#status, el("h2", {}, headline), el("p", { class: "soft" }, [detail, ...notes].join(" · ")));
    refill(this.#players, playerRows(position, art));
    refill(this.#buttons, own.buttons, analysis && nextMistake(analysis, current, this.#go));
    refill(this.#more, own.more);
    const said = this.#notes.firstChild;
    refill(this.#notes, own.notes, step && verdict(step, isBefore, analysis.hands, this.#go));
    if (said !== this.#notes.firstChild) this.#notes.scrollTop = 0;
    refill(
      this.#review,
      analysis?.steps.length > 0 && [
        graph(analysis, players, [first, first + moves.length], current, this.#go),
        findings(analysis, this.#go),
      ],
    );

    const isListed = this.#drawn.moves === moves && this.#drawn.analysis === analysis;
    const row = (move, index) => {
      const at = first + index + 1;
      return moveRow(move, at, players, steps.get(at), () => this.#go(at));
    };
    if (!isListed) fill(this.#moves, moves.map(row));
    if (!isListed || this.#drawn.current !== current) this.#point(current);
    this.#drawn = { number: shown.number, current, moves, analysis };
  }

  #point(number) {
    this.#moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.#moves.querySelector(`[data-number="${number}"]`);
    row?.setAttribute("aria-current", "step");
    const [top, list] = [row?.offsetTop ?? 0, this.#moves];
    const bottom = top + (row?.offsetHeight ?? 0);
    // No further than it must, so that a row stays under the pointer that clicked it.
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
  }
}
