// Builds elements. Text always goes in as text, so a name can never become markup.

const SVG = "http://www.w3.org/2000/svg";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces the children. Those that are false, null or undefined are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter((child) => child !== false && child != null));
  return element;
}

/**
 * As `fill`, but a child that looks as it did stays, and so keeps the focus and a click under way.
 * Its listeners stay too, so what they depend on must show in its markup.
 */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const fresh = [...fill(document.createDocumentFragment(), ...children).childNodes];
  const stale = [...element.childNodes];
  fresh.forEach((child, at) => {
    if (!stale[at]) element.append(child);
    else if (!stale[at].isEqualNode(child)) stale[at].replaceWith(child);
  });
  for (const child of stale.slice(fresh.length)) child.remove();
  if (!focused || focused.isConnected) return;
  const heir = element.querySelector(`[data-focus="${CSS.escape(focused.dataset.focus)}"]`);
  (heir ?? element.closest("[tabindex]"))?.focus({ preventScroll: true });
}

export function el(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(SVG, tag), attributes, children);
}

/** Without `onclick` it is disabled, yet can keep the focus. */
export function button(label, onclick, attributes = {}) {
  return el(
    "button",
    {
      type: "button",
      onclick,
      "aria-disabled": !onclick && "true",
      "data-focus": String(label),
      ...attributes,
    },
    label,
  );
}

export const signed = (number, digits) =>
  (number < 0 ? "−" : "+") + (digits ? Math.abs(number).toFixed(digits) : Math.abs(number));

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// By the room that is left for the board. viewer.css arranges the page to match.
const SCREENS = {
  phone: matchMedia("(max-width: 520px), (orientation: landscape) and (max-width: 800px)"),
  tablet: matchMedia("(max-width: 1179px), (orientation: portrait)"),
  desktop: matchMedia("all"),
};

export const screenKind = () => Object.keys(SCREENS).find((kind) => SCREENS[kind].matches);

export function onScreenChange(listener) {
  for (const query of Object.values(SCREENS)) query.addEventListener("change", listener);
}
