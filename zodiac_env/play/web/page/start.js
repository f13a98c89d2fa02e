// The start page: the game, its variant, and who plays which sign. It is remembered as it is left.

import { get, open, post } from "./api.js";
import { checkbox, field, refusal, row, select } from "./forms.js";
import { signCard } from "./learn.js";
import { recall, remember } from "./memory.js";
import { button, capital, el, refill } from "./viewer/dom.js";

const PARTS = ["games", "setup", "seats", "start", "heading", "matchups", "dated", "signs"];
const NO_BIRTHDAY = { text: "", sign: null, fault: "" };

export const startScreen = (menu) => new StartForm(menu).element;

class StartForm {
  #state; // the game's name, and by game its form
  #answers = { handicap: "", refusal: "" }; // what the server said of the form as it stands
  #reading; // of the birthday
  #parts = Object.fromEntries(PARTS.map((name) => [name, el("div", { class: name })]));
  // Not drawn again, since that would move the caret.
  #birthday = el("input", {
    placeholder: "5 August",
    maxlength: 60,
    oninput: ({ target }) => this.#setBirthday(target.value),
  });

  constructor({ games, signs }) {
    Object.assign(this, { games, signs });
    const { name, forms } = recall("start");
    this.#state = {
      name,
      forms: Object.fromEntries(games.map((game) => [game.name, fitted(game, forms?.[game.name])])),
    };
    const parts = this.#parts;
    this.element = el(
      "div",
      { class: "screen", tabindex: -1 },
      parts.games,
      el("section", {}, parts.setup, parts.seats),
      el(
        "section",
        {},
        parts.heading,
        row(field("By birthday", this.#birthday), parts.matchups),
        parts.dated,
        parts.signs,
      ),
      parts.start,
    );
    this.#change();
  }

  get game() {
    return this.games.find(({ name }) => name === this.#state.name) ?? this.games[0];
  }

  get form() {
    return this.#state.forms[this.game.name];
  }

  get ownSeat() {
    return Math.max(
      0,
      this.form.seats.findIndex(({ agent }) => !agent),
    );
  }

  /** A birthday stands for the sign only while it is a date, so a half-typed one leaves no trace. */
  get setup() {
    const { settings, even, birthday } = this.form;
    const seats = this.form.seats.map((seat, at) => ({
      ...seat,
      sign: (at === this.ownSeat && birthday.sign) || seat.sign,
    }));
    return { game: this.game.name, settings, seats, even };
  }

  /** `edit` alters the state. */
  #change(edit = () => {}) {
    edit();
    remember("start", this.#state);
    this.#answers = { handicap: "", refusal: "" };
    this.#draw();
    if (this.form.even) this.#askHandicap();
  }

  #setSign(at, sign) {
    if (at === this.ownSeat) this.form.birthday = NO_BIRTHDAY;
    this.form.seats[at].sign = sign;
  }

  #setBirthday(text) {
    const { form } = this;
    this.#change(() => (form.birthday = { ...NO_BIRTHDAY, text }));
    const answer = text.trim() ? get("birthday", { word: text }) : Promise.resolve({});
    this.#reading = answer
      .catch((error) => ({ fault: error.message }))
      .then(
        (read) =>
          form.birthday.text === text &&
          this.#change(() => (form.birthday = { ...NO_BIRTHDAY, text, ...read })),
      );
  }

  async #askHandicap() {
    const [answers, { setup }] = [this.#answers, this];
    try {
      const { text } = await post("handicap", setup);
      answers.handicap = setup.seats.every(({ sign }) => sign)
        ? text
        : "The handicap follows from the signs, once they are drawn.";
    } catch (error) {
      answers.refusal = error.message;
    }
    this.#draw();
  }

  async #start() {
    await this.#reading;
    await open("games", this.setup).catch((error) => (this.#answers.refusal = error.message));
    this.#draw();
  }

  #draw() {
    const [parts, { game, form }, { seats }] = [this.#parts, this, this.setup];
    const gameCard = (one) =>
      button([el("h2", {}, one.title), one.goal], () => this.#change(() => (this.#state.name = one.name)), {
        "aria-pressed": String(one === game),
        "data-focus": one.name,
      });
    const counts = game.player_counts.map((count) => [count, String(count)]);
    refill(parts.games, this.games.map(gameCard));
    refill(
      parts.setup,
      field(
        "Players",
        select("Players", counts, seats.length, (count) => this.#change(() => this.#resize(count))),
      ),
      Object.entries(game.settings).map((entry) => this.#setting(...entry)),
      game.has_handicaps &&
        checkbox("Even: a handicap offsets the signs", form.even, (on) =>
          this.#change(() => (this.form.even = on)),
        ),
    );
    refill(
      parts.seats,
      seats.map((seat, at) => this.#seat(seat, at)),
    );
    refill(
      parts.start,
      el("p", { class: "soft handicap" }, this.#answers.handicap),
      refusal(this.#answers.refusal),
      button(seats.every(({ agent }) => agent) ? "Watch" : "Start", () => this.#start(), {
        class: "primary",
      }),
    );
    refill(
      parts.heading,
      el("h2", {}, "Your sign"),
      !game.needs_signs && "Optional: the cards of its constellation count double for you.",
    );
    if (this.#birthday.value !== form.birthday.text) this.#birthday.value = form.birthday.text;
    refill(parts.matchups, this.#matchups(seats));
    refill(parts.dated, refusal(form.birthday.fault));
    refill(
      parts.signs,
      this.signs.map((sign) => this.#signCard(sign, seats[this.ownSeat].sign === sign.name)),
    );
  }

  #resize(count) {
    this.form.seats = resized(this.game, this.form.seats, count);
  }

  #setting(key, { label, values }) {
    const set = (value) => this.#change(() => (this.form.settings[key] = value));
    const current = this.form.settings[key] ?? values[0];
    if (typeof current === "boolean") return checkbox(label, current, set);
    return field(
      label,
      select(
        label,
        values.map((value) => [value, String(value)]),
        current,
        set,
      ),
    );
  }

  #seat({ agent, name, sign }, at) {
    const drawn =
      this.game.needs_signs || this.setup.seats.some((seat) => seat.sign) ? "Any sign" : "No sign";
    const signs = [[null, drawn], ...this.signs.map((one) => [one.name, capital(one.name)])];
    const setAgent = (chosen) => this.#change(() => (this.form.seats[at].agent = chosen));
    const naming = {
      "aria-label": `Name in seat ${at}`,
      placeholder: "Name",
      maxlength: 40,
      value: name,
      "data-focus": `name ${at}`,
    };
    const setName = ({ target }) => {
      target.defaultValue = target.value; // so that it looks as it will be drawn, and stays
      this.#change(() => (this.form.seats[at].name = target.value));
    };
    return el(
      "div",
      { class: "row seat" },
      el("span", { class: "soft" }, `Seat ${at}`),
      select(`Seat ${at}`, [[null, "Person"], ...this.game.agents], agent, setAgent),
      select(`Sign in seat ${at}`, signs, sign, (chosen) => this.#change(() => this.#setSign(at, chosen))),
      !agent && el("input", { ...naming, oninput: setName }),
    );
  }

  #matchups(seats) {
    const choices = Object.entries(this.game.matchups).map(([name, table]) => [
      table,
      name.replace(/\w+/g, capital).replace("-", " v ").replaceAll("+", " & "),
    ]);
    const taken = choices.find(([table]) => String(table) === String(seats.map(({ sign }) => sign)));
    const take = (table) =>
      this.#change(() => {
        if (table) this.#resize(table.length);
        this.form.seats.forEach((_, at) => this.#setSign(at, table?.[at] ?? null));
      });
    return (
      choices.length > 0 &&
      field("Suggested", select("Matchup", [[null, "None"], ...choices], taken?.[0], take))
    );
  }

  #signCard(sign, isOwn) {
    const isTapped = () => this.form.seats[this.ownSeat].sign === sign.name && !this.form.birthday.text;
    return signCard(sign, this.game.powers[sign.name], "button", {
      "aria-pressed": String(isOwn),
      "data-focus": sign.name,
      onclick: () => this.#change(() => this.#setSign(this.ownSeat, isTapped() ? null : sign.name)),
    });
  }
}

function resized(game, seats, count) {
  const agent = seats.at(-1).agent ?? game.usual_opponent;
  return Array.from({ length: count }, (_, at) => seats[at] ?? { agent, name: "", sign: null });
}

/** A remembered form, less what this server does not offer; or else a new one. */
function fitted(game, form) {
  const blank = {
    settings: {},
    even: false,
    birthday: NO_BIRTHDAY,
    seats: [{ agent: null, name: "", sign: null }],
  };
  if (!form) return { ...blank, seats: resized(game, blank.seats, game.players) };
  const isOffered = (agent) => agent === null || game.agents.some(([spec]) => spec === agent);
  const settings = Object.entries(form.settings).filter(([key, value]) =>
    game.settings[key]?.values.includes(value),
  );
  const seats = form.seats.map((seat) =>
    isOffered(seat.agent) ? seat : { ...seat, agent: game.usual_opponent },
  );
  return { ...form, seats, settings: Object.fromEntries(settings) };
}
