// The start page: the game, its variant, and who plays which sign.

import { get, open } from "./api.js";
import { agentChoices, field, redraw, select } from "./forms.js";
import { signCard } from "./learn.js";
import { button, capital, el, fill } from "./viewer/dom.js";

export function startScreen({ games, signs }) {
  const element = el("div", { class: "screen" });
  let game, settings, seats;
  const changing = (change) => (value) => {
    change(value);
    redraw(element, draw);
  };
  const own = () => seats.find((seat) => !seat.agent) ?? seats[0];

  const takeSign = changing((sign) => (own().sign = sign));

  // The sign follows as the date is typed. Only a finished one that is no date is complained of.
  async function readBirthday({ target }) {
    const word = target.value.trim();
    const { sign } = word ? await get("birthday", { word }) : {};
    if (sign && sign !== own().sign && word === target.value.trim()) takeSign(sign);
  }
  const birthday = el("input", {
    placeholder: "5 August",
    maxlength: 60,
    "data-focus": "birthday",
    oninput: (event) => readBirthday(event).catch(() => {}),
    onchange: (event) => event.target.isConnected && readBirthday(event),
  });

  function choose(chosen) {
    [game, settings, seats] = [chosen, {}, [{ agent: null, name: "", sign: null }]];
    resize(game.players);
  }

  function resize(players) {
    const agent = seats.at(-1).agent ?? Object.values(game.strengths)[1] ?? game.agents[0];
    seats = Array.from({ length: players }, (_, at) => seats[at] ?? { agent, name: "", sign: null });
  }

  function seatRow(seat, at) {
    const who = [[null, "Person"], ...agentChoices(game)];
    const drawn = game.needs_signs || seats.some(({ sign }) => sign) ? "Any sign" : "No sign";
    const names = [[null, drawn], ...signs.map(({ name }) => [name, capital(name)])];
    const oninput = (event) => (seat.name = event.target.value);
    const naming = { "aria-label": `Name in seat ${at}`, placeholder: "Name", maxlength: 40, oninput };
    return el(
      "div",
      { class: "row seat" },
      el("span", { class: "soft" }, `Seat ${at}`),
      select(`Seat ${at}`, who, seat.agent, changing((agent) => (seat.agent = agent))),
      select(`Sign in seat ${at}`, names, seat.sign, changing((sign) => (seat.sign = sign))),
      !seat.agent && el("input", { ...naming, value: seat.name, "data-focus": `name ${at}` }),
    );
  }

  function setting([key, { label, values }]) {
    const set = changing((value) => (settings[key] = value));
    if (typeof values[0] !== "boolean") {
      return field(label, select(label, values.map((value) => [value, String(value)]), settings[key], set));
    }
    const onchange = (event) => set(event.target.checked);
    const box = el("input", { type: "checkbox", checked: !!settings[key], "data-focus": key, onchange });
    return el("label", { class: "field" }, box, label);
  }

  function signChoices() {
    const takeMatchup = changing((table) => {
      if (table) resize(table.length);
      seats.forEach((seat, at) => (seat.sign = table?.[at] ?? null));
    });
    const matchups = Object.entries(game.matchups).map(([name, table]) => [
      table,
      name.replace(/\w+/g, capital).replace("-", " v ").replaceAll("+", " & "),
    ]);
    const taken = matchups.find(([table]) => String(table) === String(seats.map(({ sign }) => sign)));
    const card = (sign) =>
      signCard(sign, game.powers[sign.name], "button", {
        "aria-pressed": String(own().sign === sign.name),
        "data-focus": sign.name,
        onclick: () => takeSign(own().sign === sign.name ? null : sign.name),
      });
    return [
      el(
        "div",
        { class: "row" },
        field("By birthday", birthday),
        matchups.length > 0 &&
          field("Suggested", select("Matchup", [[null, "None"], ...matchups], taken?.[0], takeMatchup)),
      ),
      el("div", { class: "signs" }, signs.map(card)),
    ];
  }

  function draw() {
    const counts = game.player_counts.map((count) => [count, String(count)]);
    const gameCard = (one) =>
      button([el("h2", {}, one.title), one.goal], changing(() => choose(one)), {
        "aria-pressed": String(one === game),
        "data-focus": one.name,
      });
    const start = () => open("games", { game: game.name, settings, seats });
    const optional = game.needs_signs ? "" : " (optional: its own constellation counts double)";
    fill(
      element,
      el("div", { class: "games" }, games.map(gameCard)),
      el(
        "section",
        {},
        el(
          "div",
          { class: "row" },
          field("Players", select("Players", counts, seats.length, changing(resize))),
          Object.entries(game.settings).map(setting),
        ),
        seats.map(seatRow),
        button(seats.every(({ agent }) => agent) ? "Watch" : "Start", start, { class: "primary" }),
      ),
      el("section", {}, el("h2", {}, `Your sign${optional}`), signChoices()),
    );
  }

  choose(games[0]);
  draw();
  return element;
}
