// What this browser remembers: the forms as they were left, the switches, and the lessons learnt.
// Where storage is blocked or full, it lasts until the page is loaded again.

const USUAL = { tips: true, warns: true, learnt: [], start: {}, review: {} };
const unstored = new Map();

export function recall(key) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(`zodiac ${key}`)) ?? structuredClone(USUAL[key]);
  } catch {
    return structuredClone(USUAL[key]);
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`zodiac ${key}`, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, JSON.stringify(value));
  }
}
