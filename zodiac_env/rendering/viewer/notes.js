// What is said about a position or an action. The board outlines the things that a note names.

import { el } from "./dom.js";

export const sentences = (notes) =>
  notes.map(({ text, warns }) => el("span", { class: warns && "warns" }, ` ${text}`));

export const note = (kind, ...children) => el("div", { class: `note ${kind}` }, children);
