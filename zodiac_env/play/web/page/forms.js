// Small parts of forms.

import { el } from "./viewer/dom.js";

/** `choices` are [value, label] pairs. */
export function select(label, choices, current, onPick) {
  const options = choices.map(([value, text]) => el("option", { selected: value === current }, text));
  const onchange = (event) => onPick(choices[event.target.selectedIndex][0]);
  return el("select", { "aria-label": label, "data-focus": label, onchange }, options);
}

export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

/** A game's agents: its strengths by their titles, and then the others. */
export function agentChoices({ strengths, agents }) {
  const titled = Object.entries(strengths).map(([title, agent]) => [
    agent,
    title.toLowerCase() === agent ? title : `${title} (${agent})`,
  ]);
  const others = agents.filter((agent) => !Object.values(strengths).includes(agent));
  return [...titled, ...others.map((agent) => [agent, agent])];
}

/** Draws a part again, and keeps the keyboard's place in it. */
export function redraw(element, draw) {
  const focus = element.contains(document.activeElement) && document.activeElement.dataset.focus;
  draw();
  [...element.querySelectorAll("[data-focus]")].find((one) => one.dataset.focus === focus)?.focus();
}
