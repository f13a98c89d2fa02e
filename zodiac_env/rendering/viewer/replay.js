// The page that `zodiac replay --html` writes, which holds its whole game.

import { onScreenChange, screenKind } from "./dom.js";
import { Viewer } from "./viewer.js";

const film = JSON.parse(document.getElementById("film").textContent);
const viewer = new Viewer(go, (by) => go(state.number + by));
let state;

function go(wanted, isBefore = false) {
  const number = Math.max(film.first, Math.min(wanted, film.first + film.moves.length));
  const { boards, ...position } = film.positions[number - film.first];
  const { layers, targets, ...board } = boards[screenKind()];
  const rows = (indices) => indices.map((index) => film.rows[index]);
  Object.assign(board, { layers: rows(layers), targets: rows(targets) });
  state = { number, isBefore };
  viewer.show({ ...film, isBefore, position: { ...position, number, board, art: film.art } });
}

document.querySelector("main").append(viewer.element);
addEventListener("keydown", (event) => viewer.onKey(event));
onScreenChange(() => go(state.number, state.isBefore));
go(film.first);
