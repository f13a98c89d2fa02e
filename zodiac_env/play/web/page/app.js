// Shows the screen that the address names.

import { get, notify } from "./api.js";
import { GameScreen } from "./game.js";
import { learnScreen } from "./learn.js";
import { gamesScreen, reviewScreen } from "./library.js";
import { startScreen } from "./start.js";
import { NARROW, fill } from "./viewer/dom.js";

const SCREENS = { learn: learnScreen, review: reviewScreen, games: gamesScreen };
const main = document.querySelector("main");
let game = null;

async function route() {
  const address = location.hash;
  const [name, id] = address.slice(1).split("/");
  game?.leave();
  game = null;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === address ? "page" : null;
  }
  const menu = await get("menu");
  if (address !== location.hash) return;
  if (name !== "game") return fill(main, (SCREENS[name] ?? startScreen)(menu));
  game = new GameScreen(encodeURIComponent(id), menu);
  fill(main, game.element);
  scrollTo(0, 0);
  await game.load().catch((error) => {
    notify(error.message);
    location.hash = "games";
  });
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => game?.onKey(event));
NARROW.addEventListener("change", () => game?.load());
route();
