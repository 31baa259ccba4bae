// Scores and counts as people read them.

export const SIDE_NAMES = { white: "White", black: "Black" };

/** @param {Score} score */
export function scoreText(score) {
  if ("mate" in score) return `#${score.mate}`.replace("-", "−");
  return (score.cp > 0 ? "+" : score.cp < 0 ? "−" : "") + (Math.abs(score.cp) / 100).toFixed(2);
}

/**
 * The same value for the other side.
 * @template {Pick<Reply, "score"> & Partial<Pick<Reply, "bound">>} N
 * @param {N} node
 * @returns {N}
 */
export function reversed(node) {
  const { score, bound } = node;
  const other = score && ("mate" in score ? { mate: -score.mate } : { cp: -score.cp });
  return { ...node, score: other, bound: bound === "lower" ? "upper" : bound === "upper" ? "lower" : bound };
}

/**
 * A node's value: a bound always carries its sign, and an unsearched move has no number.
 * @param {Pick<Reply, "score"> & Partial<Pick<Reply, "bound">>} node
 */
export function valueText({ score, bound = "exact" }) {
  if (!score) return "–";
  return { exact: "", lower: "≥", upper: "≤", unsearched: "" }[bound] + scoreText(score);
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/**
 * A value, and whom it favours.
 * @param {Pick<Row, "score" | "bound">} node
 * @param {Side} side The side that the score is for.
 */
export function standingText(node, side) {
  const [{ score, bound = "exact" }, value] = [node, valueText(node)];
  const lead = "mate" in score ? score.mate : score.cp;
  if (bound !== "exact") return `${value} for ${SIDE_NAMES[side]}`;
  if (lead === 0) return `${value}, level`;
  return `${value}, ${SIDE_NAMES[lead > 0 === (side === "white") ? "white" : "black"]} ${"mate" in score ? "mates" : "leads"}`;
}

/** Each sign, and the numbers of PGN's glyphs (NAGs) that it stands for. */
const SIGNS = Object.entries({
  "!": [1], "?": [2], "!!": [3], "??": [4, 9], "!?": [5], "?!": [6], "□": [7, 8], "=": [10, 11, 12, 144], "∞": [13], "⩲": [14], "⩱": [15],
  "±": [16], "∓": [17], "+−": [18, 20], "−+": [19, 21], "⨀": [22, 23], "○": [24, 25, 26, 27, 28, 29], "⟳": [30, 31, 32, 33, 34, 35],
  "↑": [36, 37, 38, 39], "→": [40, 41], "=∞": [44, 45, 46, 47], "⇆": [130, 131, 132, 133, 134, 135], "⊕": [136, 137, 138, 139],
  "∆": [140], "∇": [141], "⌓": [142], "≤": [143], RR: [145], N: [146],
});
/** @type {(note: string) => string | undefined} A glyph that has no sign is not shown, but stays in the PGN. */
const signOf = (note) => (note.startsWith("$") ? SIGNS.find(([, glyphs]) => glyphs.includes(Number(note.slice(1))))?.[0] : note);

/** @type {(note: string) => boolean} */
const isProse = (note) => /^[{;%(]/.test(note);

/** @param {string[]} notes What PGN has about a move. */
export function glyphsIn(notes = []) {
  return notes.filter((note) => !isProse(note)).flatMap((note) => signOf(note) ?? []).join(" ");
}

/** @param {string[]} notes What people wrote, without commands such as `[%clk 0:01:00]`. */
export function proseIn(notes = []) {
  const bare = notes.filter(isProse).map((note) => (note[0] === "{" ? note.slice(1, -1) : note.replace(/^[;%]/, "")));
  return bare.join(" ").replace(/\[%[^[\]]*\]/g, "").trim();
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
