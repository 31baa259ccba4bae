// What the selected node of the tree means, in words, and its line.

import { button, html } from "../shell/dom.js";
import { lineOf, moveNumber, sideAt } from "../model/position.js";
import { SIDE_NAMES, capitalised, counted, scoreText, standingText } from "../model/wording.js";

/**
 * @typedef {object} Outlook
 * @property {Depth} depth
 * @property {Row} [answer] The best move by a deeper search.
 * @property {boolean} isLast Whether it is the search's last depth.
 * @property {number} ply The root's.
 * @property {Side} viewer
 */

/**
 * The moves from the root through a node to the end of its line.
 * @param {Outlook} outlook
 * @param {Reply[]} path
 * @returns {Step[]}
 */
export function lineThrough({ depth, answer }, path) {
  return [...path.slice(0, -1), ...lineOf(path.at(-1) ?? answer ?? depth.moves[0])];
}

/**
 * @param {Outlook} outlook
 * @param {Reply[]} path
 */
function meaning({ depth, answer, isLast, ply }, path) {
  const [best, here] = [depth.moves[0], answer || !isLast ? " at this depth" : ""];
  const origin = answer ? " The score and the line here are the deeper search’s." : "";
  const count = depth.ranks?.at(-1) ?? depth.moves.length;
  if (path.length === 0) return `${counted(count, "legal move")}, each with an exact score.${origin}`;
  const rank = depth.moves.findIndex((move) => move.uci === path[0].uci);
  const move = depth.moves[rank];
  if (path.length === 1) {
    const behind = move.behind === null ? "worse than" : `${(move.behind / 100).toFixed(2)} behind`;
    const gap = scoreText(move.score) === scoreText(best.score) ? "level with" : behind;
    const first = answer && answer.uci !== move.uci ? `Ahead at this depth, but a deeper search prefers ${answer.san}.` : `The best move${here}.`;
    const place = rank ? `Number ${(depth.ranks?.[rank] ?? rank) + 1} of ${count}, ${gap} ${best.san}${here}.` : first;
    const standing = move.depth > depth.depth ? `${place} Searched to depth ${move.depth}.` : place;
    if (move.ending) return `${standing} ${capitalised(move.ending)}.`;
    if (move.pv?.length === 1) return `${standing} Only captures were tried in reply, and none beat standing still.`;
    const dropped = move.legal_replies - move.replies.length;
    return dropped ? `${standing} This page leaves out ${counted(dropped, "reply", "replies")}.` : standing;
  }
  const opponent = SIDE_NAMES[sideAt(ply + 1)];
  switch (path[1].bound) {
    case "unsearched":
      return "Never searched at this depth, so it has no score.";
    case "exact":
      return path[1].uci === move.pv?.[1] ? `${opponent}’s best reply${here}.` : `Scored exactly, but not ${opponent}’s best.`;
    default:
      return `Cut off: a bound, not a score. That was enough to rule it out for ${opponent}.`;
  }
}

/**
 * @param {Candidate["odds"]} odds
 * @param {Side} viewer
 */
function oddsBar(odds, viewer) {
  // Rounding the running total keeps the three at 100% together.
  const [win, notLost] = [odds.win, odds.win + odds.draw].map((share) => Math.round(share / 10));
  const parts = Object.entries({ win, draw: notLost - win, loss: 100 - notLost });
  const bars = parts.map(([name, share]) => {
    const bar = html("i", { class: name });
    bar.style.width = `${share}%`;
    return bar;
  });
  const names = [`${SIDE_NAMES[viewer]}\u00a0wins`, "draw", `${SIDE_NAMES[viewer === "white" ? "black" : "white"]}\u00a0wins`];
  const words = parts.map(([, share], index) => `${names[index]}\u00a0${share}%`).join(" · ");
  return html("p", { class: "odds" }, html("span", { class: "bar" }, ...bars), words);
}

/**
 * @param {Outlook} outlook
 * @param {Reply[]} path
 * @param {(made: number) => void} walk Shows the position after so many moves of the line.
 */
export function describeNode(outlook, path, walk) {
  const { depth, answer, ply, viewer } = outlook;
  const { score, ...node } = path.at(-1) ?? answer ?? depth.moves[0];
  const name = path.length ? `${moveNumber(ply + path.length - 1)} ${node.san}` : `${SIDE_NAMES[sideAt(ply)]} to move`;
  const steps = lineThrough(outlook, path).map(({ san }, index) => {
    const number = index === 0 || (ply + index) % 2 === 0 ? [html("small", {}, moveNumber(ply + index))] : [];
    return html("span", { class: "turn" }, ...number, button({ class: "move", "data-key": `line-${index}` }, () => walk(index + 1), san));
  });
  const odds = depth.moves.find((move) => move === (path.at(-1) ?? answer ?? depth.moves[0]))?.odds;
  return [
    html("h3", {}, name, " ", html("b", {}, score ? standingText({ ...node, score }, viewer) : "")),
    ...(odds ? [oddsBar(odds, viewer)] : []),
    html("p", { class: "meaning" }, meaning(outlook, path)),
    html("p", { class: "line" }, ...steps),
  ];
}
