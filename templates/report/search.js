// Finds a word in what a reader can see, and not in the JSON that carries it.

/** Fields whose values a timeline does not show. */
const UNSHOWN = ["event", "kind", "role"];

/**
 * @param {string} word
 * @returns {(text: string) => boolean} Whether a word starts so, in any case: "low" is not in "allowed".
 */
function wordFinder(word) {
  const start = /^[a-z]/i.test(word) ? "(?<![a-z])" : "";
  const pattern = new RegExp(start + word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "i");
  return (text) => pattern.test(text);
}

/** @returns {string[]} The texts of a story's entry. The names of a call's arguments are shown too. */
function shownTexts(value) {
  if (typeof value === "string") return [value];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => {
    if (name === "args") return fieldLines(Object.entries(inner));
    return UNSHOWN.includes(name) ? [] : shownTexts(inner);
  });
}

/**
 * @param {string} word
 * @param {string[]} lines Each piece as JSON, which rules most out without being parsed.
 * @param {(number: number) => object} piece
 * @returns {(number: number) => boolean} Whether a piece shows the word.
 */
function stepFinder(word, lines, piece) {
  const isIn = wordFinder(word);
  const letters = word.toLowerCase().match(/[\p{L}\p{N}]+/u)?.[0] ?? "";
  const known = [];
  return (number) => (known[number] ??= lines[number].toLowerCase().includes(letters) && shownTexts(piece(number)).some(isIn));
}

