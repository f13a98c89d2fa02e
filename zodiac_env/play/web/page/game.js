// One game's screen. The server knows the rules, and this asks it for whatever comes next.

import { get, notify, post } from "./api.js";
import { redraw } from "./forms.js";
import { Offers } from "./offers.js";
import { controls } from "./panels.js";
import { NARROW, button, el, fill } from "./viewer/dom.js";
import { Viewer } from "./viewer/viewer.js";

const PACE = 550; // milliseconds from one action to an agent's next, so that each can be followed
const SLOW = 300; // after which a wait is shown
const CONFLICT = 409;

export class GameScreen {
  viewer = new Viewer((number) => this.go(number));
  element = el("div", { onclick: (event) => this.#onClick(event) }, this.viewer.element);
  warns = localStorage.getItem("warns") !== "no";
  paused = false;
  busy = null;
  hint = null;
  analysis = null;
  #seat = null; // of the person who has said that they are at the screen
  #offers = new Offers(
    this.viewer.board.element,
    (offer) => this.change("act", { action: offer.action }),
    (offer, preview) => this.#showOffer(offer, preview),
  );
  #cover = el("div", { class: "cover" });
  #previewed = null;
  #wanted = null;
  #changing = false;
  #left = false;
  #timer;

  constructor(id, menu) {
    this.path = `games/${id}`;
    this.menu = menu;
    this.viewer.board.element.append(this.#cover);
  }

  get isLatest() {
    return this.viewer.number === this.view.moves.length;
  }

  get canChoose() {
    return this.isLatest && this.view.offers.length > 0;
  }

  get agentIsOnTurn() {
    return this.view.playing && this.view.agents[this.view.position.seat] !== null;
  }

  async load() {
    const isFirst = !this.view;
    const view = await get(this.path, this.#look());
    this.offered = this.menu.games.find(({ name }) => name === view.game.name);
    this.rival ??= view.agents.find(Boolean) ?? Object.values(this.offered.strengths).at(-1);
    document.title = view.game.title;
    this.#take(view);
    if (isFirst && !view.setup) return void (view.moves.length ? this.review() : this.askHint());
  }

  leave() {
    this.#left = true;
    clearTimeout(this.#timer);
    if (this.busy) this.cancel();
  }

  async go(number) {
    this.#wanted = number;
    const isLatest = number === this.view.moves.length;
    const position = isLatest ? this.view.position : await this.#get("position", { at: number });
    if (this.#wanted !== number) return;
    this.hint = null;
    this.#show(position, number);
  }

  /** Asks the server to change the game. A click that comes before its answer is dropped. */
  async change(what, fields = {}) {
    if (this.#changing) return;
    this.#changing = true;
    clearTimeout(this.#timer);
    try {
      this.#take(await this.#post(what, fields), true);
    } catch (error) {
      if (error.status) await this.load();
      throw error;
    } finally {
      this.#changing = false;
    }
  }

  async think() {
    const { players, seat } = this.view.position;
    const view = await this.#waitFor(() => `${players[seat].name} is thinking.`, "think");
    if (view) this.#take(view);
  }

  async askHint() {
    const at = this.viewer.number;
    const hint = await this.#waitFor(() => "Looking for the best action.", "hint", { at });
    if (!hint || at !== this.viewer.number) return;
    this.hint = hint;
    this.viewer.board.mark(hint.offer, "hint");
    this.#drawControls();
  }

  async review() {
    const progress = () => `Reviewed ${this.analysis?.steps.length ?? 0} of ${this.view.moves.length}.`;
    while (!this.analysis?.done && !this.#left) {
      const analysis = await this.#waitFor(progress, "review", {}, true);
      if (!analysis) return;
      this.analysis = analysis;
      this.#show(this.position, this.viewer.number);
    }
  }

  pause(paused) {
    this.paused = paused;
    this.#drawControls();
    this.#callAgent(0);
  }

  cancel() {
    [this.paused, this.busy] = [true, null];
    this.#drawControls();
    return post(`${this.path}/cancel`);
  }

  setWarnings(warns) {
    localStorage.setItem("warns", warns ? "yes" : "no");
    this.warns = warns;
    this.#drawControls();
  }

  onKey(event) {
    if (!this.view || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("dialog, select")) return;
    if (event.key === "Escape") this.#offers.close(true);
    else if (event.key === "h" && (this.canChoose || !this.view.playing)) this.askHint();
    else if (event.key === "u" && this.view.can_undo) this.change("undo");
    else if (!this.#offers.isOpen) this.viewer.onKey(event);
  }

  #look = () => ({ seat: this.#seat, narrow: NARROW.matches });
  #get = (what, fields) => get(`${this.path}/${what}`, { ...this.#look(), ...fields });
  #post = (what, fields) =>
    post(`${this.path}/${what}`, { ...this.#look(), version: this.view.version, ...fields });

  /** The answer, or null if it was cancelled or overtaken. */
  async #waitFor(text, what, fields = {}, isSlow = false) {
    const busy = (this.busy = { text, isSlow });
    const timer = setTimeout(async () => {
      Object.assign(busy, { isSlow: true }, await get(`${this.path}/activity`));
      this.#drawControls();
    }, SLOW);
    if (isSlow || this.paused) this.#drawControls();
    try {
      const answer = await this.#post(what, fields);
      return this.busy === busy || what === "think" ? answer : null;
    } catch (error) {
      if (this.busy !== busy || this.#changing) return null;
      notify(error.message);
      this.paused ||= what === "think" && !(error.status === CONFLICT && this.view.agents.includes(null));
      this.busy = null;
      if (error.status === CONFLICT) await this.load();
      return null;
    } finally {
      clearTimeout(timer);
      if (this.busy === busy) this.busy = null;
      this.#drawControls();
    }
  }

  /** Someone who is looking at an earlier position stays there, unless they made the change. */
  #take(view, isOwnChange = false) {
    if (this.#left || view.version < this.view?.version) return;
    const follows = isOwnChange || !this.view || this.isLatest;
    if (isOwnChange) [this.busy, this.paused] = [null, false];
    if (view.hand_over) this.#seat = null;
    [this.view, this.hint] = [view, null];
    if (follows) this.#show(view.position, (this.#wanted = view.moves.length));
    else this.go(Math.min(this.viewer.number, view.moves.length));
    this.#callAgent(PACE);
  }

  #callAgent(delay) {
    clearTimeout(this.#timer);
    if (!this.agentIsOnTurn || this.paused) return;
    this.#timer = setTimeout(() => this.busy || this.think(), delay);
  }

  #show(position, number) {
    const { board } = this.viewer;
    const hadFocus = board.element.contains(document.activeElement);
    this.#previewed = null;
    this.#offers.close();
    this.position = position;
    const { moves, offers } = this.view;
    this.viewer.show({ ...position, position, number, moves, analysis: this.analysis });
    const live = new Set(offers.flatMap(({ targets }) => targets));
    board.offer(live, this.canChoose && ((...picked) => this.#pick(...picked)));
    this.#drawCover();
    this.#drawControls();
    board.element.tabIndex = -1; // so that Tab goes on from the board, whose targets are new
    if (hadFocus && !this.view.hand_over) board.element.focus({ preventScroll: true });
  }

  #drawCover() {
    const { players, seat } = this.view.position;
    const reveal = () => {
      this.#seat = seat;
      return this.load();
    };
    const label = this.view.hand_over && `I am ${players[seat].name}: show my hand`;
    fill(this.#cover, label && button(label, reveal, { class: "primary" }));
    this.#cover.firstChild?.focus({ preventScroll: true });
  }

  #drawControls() {
    redraw(this.viewer.controls, () => fill(this.viewer.controls, controls(this)));
  }

  async #pick(word, label, anchor) {
    const offers = this.view.offers.filter(({ targets }) => targets.includes(word));
    if (offers.length) return this.#offers.open(word, label, anchor, offers);
    this.#offers.close();
    notify((await this.#get("why", { word, version: this.view.version })).reason);
  }

  async #showOffer(offer, preview) {
    const { board } = this.viewer;
    if (offer && offer === this.#previewed && !preview) return;
    const again = offer === this.#previewed;
    if (this.#previewed) board.show(this.position.board, this.position.art, -1);
    this.#previewed = preview && !again ? offer : null;
    board.mark(offer ?? this.hint?.offer, offer ? "" : "hint");
    if (!this.#previewed) return;
    const after = await this.#get("preview", { action: offer.action, version: this.view.version });
    if (this.#previewed === offer) board.show(after.board, after.art, 1);
  }

  #onClick({ target }) {
    if (target.isConnected && !target.closest(".offers, .target")) this.#offers.close();
  }
}
