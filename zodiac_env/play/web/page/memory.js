// What this browser remembers: the forms as they were left, the switches, and the lessons learnt.

const USUAL = { tips: true, warns: true, learnt: [], start: {}, review: {} };

export function recall(key) {
  const stored = localStorage.getItem(`zodiac ${key}`);
  return stored === null ? structuredClone(USUAL[key]) : JSON.parse(stored);
}

export function remember(key, value) {
  localStorage.setItem(`zodiac ${key}`, JSON.stringify(value));
}
