// The page that `zodiac replay --html` writes, which holds its whole game.

import { NARROW } from "./dom.js";
import { Viewer } from "./viewer.js";

const film = JSON.parse(document.getElementById("film").textContent);
const viewer = new Viewer(showPosition);

function showPosition(number) {
  const position = film.positions[number - film.first];
  const { size, layers, targets } = position.boards[Number(NARROW.matches)];
  const rows = (indices) => indices.map((index) => film.rows[index]);
  viewer.show({ ...film, position, number, board: { size, layers: rows(layers), targets: rows(targets) } });
}

document.querySelector("main").append(viewer.element);
addEventListener("keydown", (event) => viewer.onKey(event));
NARROW.addEventListener("change", () => showPosition(viewer.number));
showPosition(film.first);
