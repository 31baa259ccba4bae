// Scores and counts as people read them.

export const SIDE_NAMES = { white: "White", black: "Black" };

/** @param {Score} score */
export function scoreText(score) {
  if ("mate" in score) return `#${score.mate}`.replace("-", "−");
  return (score.cp > 0 ? "+" : score.cp < 0 ? "−" : "") + (Math.abs(score.cp) / 100).toFixed(2);
}

/**
 * A node's value: a bound always carries its sign, and an unsearched move has no number.
 * @param {Pick<Reply, "score" | "bound">} node
 */
export function valueText({ score, bound }) {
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

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
