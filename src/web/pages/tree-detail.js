// What the selected node of the tree means, in words, and its line.

import { button, html } from "./dom.js";
import { lineOf, moveNumber, sideAt } from "./position.js";
import { SIDE_NAMES, capitalised, counted, scoreText, valueText } from "./wording.js";

/**
 * The moves from the root through a node to the end of its line.
 * @param {Depth} depth
 * @param {Reply[]} path
 * @returns {Step[]}
 */
export function lineThrough(depth, path) {
  return [...path.slice(0, -1), ...lineOf(path.at(-1) ?? depth.moves[0])];
}

/**
 * @param {Depth} depth
 * @param {Reply[]} path
 * @param {number} ply
 */
function meaning(depth, path, ply) {
  const best = depth.moves[0];
  if (path.length === 0) return `${counted(depth.moves.length, "legal move")}, each with an exact score.`;
  const rank = depth.moves.findIndex((move) => move.uci === path[0].uci);
  const move = depth.moves[rank];
  if (path.length === 1) {
    const behind = move.behind === null ? "worse than" : `${(move.behind / 100).toFixed(2)} behind`;
    const gap = scoreText(move.score) === scoreText(best.score) ? "level with" : behind;
    const place = rank ? `Number ${rank + 1} of ${depth.moves.length}, ${gap} ${best.san}.` : "The best move.";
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
      return path[1].uci === move.pv?.[1] ? `${opponent}’s best reply.` : `Scored exactly, but not ${opponent}’s best.`;
    default:
      return `Cut off: a bound, not a score. That was enough to rule it out for ${opponent}.`;
  }
}

/** @param {Candidate["odds"]} odds */
function oddsBar(odds) {
  // Rounding the running total keeps the three at 100% together.
  const [win, notLost] = [odds.win, odds.win + odds.draw].map((share) => Math.round(share / 10));
  const parts = Object.entries({ win, draw: notLost - win, loss: 100 - notLost });
  const bars = parts.map(([name, share]) => {
    const bar = html("i", { class: name });
    bar.style.width = `${share}%`;
    return bar;
  });
  const words = parts.map(([name, share]) => `${name}\u00a0${share}%`).join(" · ");
  return html("p", { class: "odds" }, html("span", { class: "bar" }, ...bars), words);
}

/**
 * @param {Depth} depth
 * @param {Reply[]} path
 * @param {number} ply The root's.
 * @param {(made: number) => void} walk Shows the position after so many moves of the line.
 */
export function describeNode(depth, path, ply, walk) {
  const node = path.at(-1) ?? depth.moves[0];
  const name = path.length ? `${moveNumber(ply + path.length - 1)} ${node.san}` : `${SIDE_NAMES[sideAt(ply)]} to move`;
  const steps = lineThrough(depth, path).map(({ san }, index) => {
    const number = index === 0 || (ply + index) % 2 === 0 ? [html("small", {}, moveNumber(ply + index))] : [];
    return html("span", { class: "turn" }, ...number, button({ class: "move", "data-key": `line-${index}` }, () => walk(index + 1), san));
  });
  const odds = depth.moves.find((move) => move === node)?.odds;
  return [
    html("h3", {}, name, " ", html("b", {}, node.score ? valueText(node) : "")),
    ...(odds ? [oddsBar(odds)] : []),
    html("p", { class: "meaning" }, meaning(depth, path, ply)),
    html("p", { class: "line" }, ...steps),
  ];
}
