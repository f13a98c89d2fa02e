// One game's screen. The server knows the rules, and this asks it for whatever comes next.
// All that it shows follows from `state`, which only `update` changes.

import { get, notify, post } from "./api.js";
import { marks, notes } from "./coach.js";
import { recall, remember } from "./memory.js";
import { Offers } from "./offers.js";
import { buttons, cover, more } from "./panels.js";
import { el, refill, screenKind } from "./viewer/dom.js";
import { Viewer } from "./viewer/viewer.js";

const PACE = 550; // milliseconds from one action to an agent's next, so that each can be followed
const SLOW = 300; // after which a wait is shown
const TICK = 1000; // at which it is brought up to date
const CONFLICT = 409;
const NO_MENU = { picked: null, pointed: null, preview: null };

export class GameScreen {
  state = {
    menu: null,
    view: null, // the game, as the server last sent it
    wanted: 0, // the number of the position to show,
    position: null, // and the one on show, which may lag behind
    isBefore: false, // whether that is for the verdict on the next action
    seat: null, // of the person who has asked for their hand, for as long as their turn lasts
    ...NO_MENU, // the thing whose menu is open, the offer pointed at, and the board after it
    hint: null,
    analysis: null,
    busy: null, // what is being waited for
    failure: null, // why the agent on turn could not play
    paused: false,
    rival: null, // the agent to play on against
    tips: recall("tips"),
    warns: recall("warns"),
    learnt: recall("learnt"),
  };
  #viewer = new Viewer(
    (number, isBefore) => this.go(number, isBefore),
    (by) => this.go(this.state.wanted + by),
  );
  #offers = new Offers(this.#viewer.board, this);
  #cover = el("div", { class: "cover" });
  element = this.#viewer.element;
  #changes = Promise.resolve(); // each waits for the one before it, and so do the thoughts
  #thoughts = Promise.resolve();
  #left = false;
  #timer;

  constructor(id) {
    this.path = `games/${id}`;
    this.#viewer.board.element.prepend(this.#cover);
    this.element.addEventListener("click", ({ target }) => {
      if (this.state.picked && target.isConnected && !target.closest(".offers, .target"))
        this.update(NO_MENU);
    });
  }

  get offered() {
    return this.state.menu.games.find(({ name }) => name === this.state.view.game.name);
  }

  get isLatest() {
    return this.state.position === this.state.view.position;
  }

  get canChoose() {
    return this.isLatest && this.state.view.offers.length > 0;
  }

  get agentIsOnTurn() {
    const { playing, agents, position } = this.state.view;
    return playing && agents[position.seat] !== null;
  }

  get hint() {
    const { hint, position, view } = this.state;
    return hint?.at === position.number && hint.version === view.version && !view.hand_over ? hint : null;
  }

  get lesson() {
    const { tips, learnt, view } = this.state;
    return (
      (tips && this.canChoose && !this.hint && view.lessons.find(({ key }) => !learnt.includes(key))) || null
    );
  }

  update(changes) {
    Object.assign(this.state, changes);
    if (!this.#left) this.draw();
  }

  draw() {
    const { view, position, analysis, isBefore, preview, picked } = this.state;
    const isAlone = this.canChoose && view.agents.filter((agent) => agent === null).length === 1;
    const headline = isAlone ? `Your turn${position.task && `: ${position.task}`}` : position.headline;
    const own = { notes: notes(this), buttons: buttons(this), more: more(this), marks: marks(this), preview };
    this.#viewer.show({ position: { ...position, headline }, moves: view.moves, analysis, isBefore }, own);
    const live = new Set(view.offers.flatMap(({ targets }) => targets));
    this.#viewer.board.offer(live, picked, this.canChoose && ((word) => this.pick(word)));
    refill(this.#cover, cover(this));
    this.#offers.draw();
  }

  async open() {
    await this.load();
    const { view } = this.state;
    const known = view.agents.find((agent) => agent !== null && !view.absent.includes(agent));
    this.update({ paused: view.paused, rival: known ?? this.offered.usual_opponent });
    this.#callAgent(PACE);
    if (!view.played_here) void (view.moves.length ? this.review() : this.askHint());
  }

  async load() {
    const [menu, view] = await Promise.all([get("menu"), get(this.path, this.#look())]);
    this.#take(view, { menu });
  }

  leave() {
    this.#left = true;
    clearTimeout(this.#timer);
    if (this.state.busy?.isSlow) post(`${this.path}/cancel`);
  }

  async go(number, isBefore = false) {
    const { view } = this.state;
    const wanted = Math.max(0, Math.min(number, view.moves.length));
    this.update({ wanted, ...NO_MENU });
    const position =
      wanted === view.moves.length ? view.position : await this.#get("position", { at: wanted });
    if (this.state.wanted === wanted && this.state.view === view) this.update({ position, isBefore });
  }

  pick(word) {
    if (word === this.state.picked) return;
    this.update({ ...NO_MENU, picked: word });
    this.#offers.focus();
  }

  unpick() {
    this.#viewer.board.target(this.state.picked)?.focus({ preventScroll: true });
    this.update(NO_MENU);
  }

  point(action) {
    if (action !== this.state.pointed) this.update({ pointed: action, preview: null });
  }

  async togglePreview(action) {
    const { preview, view } = this.state;
    this.update({ pointed: action, preview: null });
    if (preview?.action === action) return;
    const after = await this.#get("preview", { action, version: view.version });
    if (this.state.pointed === action)
      this.update({ preview: { ...after, action, number: view.moves.length + 1 } });
  }

  /** An action is for the position in which it was chosen, and for no later one. */
  play(action) {
    const { version } = this.state.view;
    if (this.lesson) this.learn(this.lesson.key);
    this.update(NO_MENU);
    return this.change("act", { action }, () => this.state.view.version === version);
  }

  undo() {
    return this.change("undo", {}, () => this.state.view.can_undo);
  }

  change(what, fields, stillHolds = () => true) {
    const send = async () => {
      if (!stillHolds()) return;
      clearTimeout(this.#timer);
      this.update({ busy: null, failure: null });
      const view = await this.#post(what, fields).catch((error) => this.#recover(error));
      if (view) this.#take(view, {}, true);
    };
    return (this.#changes = this.#changes.then(send));
  }

  reveal() {
    this.update({ seat: this.state.view.position.seat });
    return this.load();
  }

  think() {
    return this.#inTurn(async () => {
      if (!this.agentIsOnTurn) return;
      const { players, seat } = this.state.view.position;
      const view = await this.#waitFor({ what: "think", who: players[seat].name });
      if (view) this.#take(view);
    });
  }

  askHint() {
    return this.#inTurn(async () => {
      const { view, wanted: at } = this.state;
      const isLatest = at === view.moves.length;
      if (view.playing ? !isLatest || !view.offers.length : isLatest && view.position.seat === null) return;
      const hint = await this.#waitFor({ what: "hint" }, { at });
      if (hint) this.update({ hint: { ...hint, at, version: view.version } });
    });
  }

  async review() {
    while (!this.state.analysis?.done) {
      const analysis = await this.#inTurn(() => this.#waitFor({ what: "review", isSlow: true }));
      if (!analysis) return;
      this.update({ analysis });
    }
  }

  pause(paused) {
    this.update({ paused, failure: null });
    this.#callAgent(0);
    return this.#post("pause", { paused });
  }

  cancel() {
    if (this.state.busy.what === "think") this.pause(true);
    this.update({ busy: null });
    return post(`${this.path}/cancel`);
  }

  prefer(key, value) {
    remember(key, value);
    this.update({ [key]: value });
  }

  learn(key) {
    this.prefer("learnt", [...recall("learnt"), key]);
  }

  onKey(event) {
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog, select");
    if (isTaken || !this.state.view) return;
    const key = event.key.toLowerCase();
    if (key === "escape") this.unpick();
    else if (key === "h") event.repeat || this.askHint();
    else if (key === "u") this.undo();
    else this.#viewer.onKey(event);
  }

  #look = () => ({ seat: this.state.seat, screen: screenKind() });
  #get = (what, fields) => get(`${this.path}/${what}`, { ...this.#look(), ...fields });
  #post = (what, fields) =>
    post(`${this.path}/${what}`, { ...this.#look(), version: this.state.view.version, ...fields });

  /** The server thinks of one thing at a time for a game. */
  #inTurn(thought) {
    const start = () => this.#changes.then(() => !this.#left && thought());
    return (this.#thoughts = this.#thoughts.then(start));
  }

  /** The answer, or nothing if it was refused. Once `busy` is cleared, a refusal is no news. */
  async #waitFor(wait, fields = {}) {
    const began = Date.now();
    const isOwn = () => this.state.busy?.began === began;
    const tell = async () => {
      const { activity } = await get(`${this.path}/activity`).catch(() => ({}));
      if (!isOwn()) return;
      const seconds = Math.round((Date.now() - began) / 1000);
      this.update({ busy: { ...wait, began, activity, seconds, isSlow: true } });
      timer = setTimeout(tell, TICK);
    };
    let timer = setTimeout(tell, SLOW);
    this.update({ busy: { ...wait, began } });
    try {
      return await this.#post(wait.what, fields);
    } catch (error) {
      if (!isOwn() || this.#left) return;
      if (wait.what !== "think" || error.status === CONFLICT) return await this.#recover(error);
      this.update({ failure: error.message });
      await this.#recover(); // since a server that was started again may lack the agent
    } finally {
      clearTimeout(timer);
      if (isOwn()) this.update({ busy: null });
    }
  }

  /** Says why a request was refused, and catches up with the server. */
  async #recover(refusal) {
    if (refusal) notify(refusal.message);
    this.update({ seat: null });
    await this.load().catch((error) => notify(error.message));
  }

  /** Someone who is looking at an earlier position stays there, unless they made the change. */
  #take(view, changes = {}, isOwnChange = false) {
    const { view: known, wanted, isBefore, seat } = this.state;
    if (this.#left || view.version < known?.version) return;
    const follows = isOwnChange || !known || wanted === known.moves.length;
    const place = follows && { position: view.position, wanted: view.moves.length, isBefore: false };
    this.update({ ...changes, ...place, ...NO_MENU, view, seat: view.offers.length ? seat : null });
    if (!follows) this.go(wanted, isBefore);
    this.#callAgent(PACE);
  }

  #callAgent(delay) {
    const { paused, failure, view } = this.state;
    clearTimeout(this.#timer);
    if (!this.agentIsOnTurn || paused || failure || view.absent.length) return;
    this.#timer = setTimeout(() => this.state.busy?.what === "think" || this.think(), delay);
  }
}
