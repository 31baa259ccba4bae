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

/** @type {Record<string, string>} */
const GLYPHS = {
  $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!", $7: "□", $10: "=", $13: "∞", $14: "⩲", $15: "⩱", $16: "±",
  $17: "∓", $18: "+−", $19: "−+",
};

/** @type {(note: string) => boolean} */
const isProse = (note) => /^[{;%(]/.test(note);

/** @param {string[]} notes What PGN has about a move. */
export function glyphsIn(notes = []) {
  return notes.filter((note) => !isProse(note)).map((note) => GLYPHS[note] ?? note).join(" ");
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
