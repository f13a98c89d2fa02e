// Shows the screen that the address names.

import { get } from "./api.js";
import { GameScreen } from "./game.js";
import "./gestures.js";
import { learnScreen } from "./learn.js";
import { gamesScreen, missingScreen, reviewScreen } from "./library.js";
import { startScreen } from "./start.js";
import { fill, onScreenChange } from "./viewer/dom.js";

const SCREENS = { learn: learnScreen, review: reviewScreen, games: gamesScreen };
let visit = {}; // to one address

async function route() {
  visit.game?.leave();
  const own = (visit = {});
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === location.hash ? "page" : null;
  }
  const screen = await screenOf(own, ...location.hash.slice(1).split("/"));
  if (visit !== own) return;
  document.title = own.game?.state.view?.game.title ?? "Zodiac";
  fill(document.querySelector("main"), screen);
  scrollTo(0, 0);
}

async function screenOf(own, name, id) {
  if (name !== "game") return (SCREENS[name] ?? startScreen)(await get("menu"));
  own.game = new GameScreen(encodeURIComponent(id));
  try {
    await own.game.open();
    return own.game.element;
  } catch (error) {
    if (!error.status) throw error;
    own.game = null;
    return missingScreen(error.message);
  }
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => visit.game?.onKey(event));
onScreenChange(() => visit.game?.load());
route();
