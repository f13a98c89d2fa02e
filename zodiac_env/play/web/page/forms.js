// Small parts of forms.

import { button, el } from "./viewer/dom.js";

/** `choices` are [value, label] pairs. */
export function select(label, choices, current, onPick) {
  const options = choices.map(([value, text]) => el("option", { selected: value === current }, text));
  const onchange = (event) => onPick(choices[event.target.selectedIndex][0]);
  const values = String(choices.map(([value]) => value)); // for `refill`, since labels may be alike
  return el("select", { "aria-label": label, "data-focus": label, "data-values": values, onchange }, options);
}

export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

export function checkbox(label, checked, onSet) {
  const onchange = (event) => onSet(event.target.checked);
  return el(
    "label",
    { class: "field" },
    el("input", { type: "checkbox", checked, "data-focus": label, onchange }),
    label,
  );
}

export const row = (...children) => el("div", { class: "row" }, children);

/** Where a form says why it was refused, for as long as that holds. */
export const refusal = (text = "") => el("p", { class: "warns", role: "alert" }, text);

/** A dialog that opens at its top. Any button in it closes it. */
export function showDialog(title, ...content) {
  const onclick = ({ target }) => target.closest("button") && dialog.close();
  const close = button("✕", () => {}, { "aria-label": "Close", class: "close" });
  const dialog = el(
    "dialog",
    { onclick, onclose: () => dialog.remove(), "aria-label": title },
    el("header", {}, el("h1", {}, title), close),
    el("section", {}, content),
  );
  document.querySelector("main").append(dialog);
  dialog.showModal();
}
