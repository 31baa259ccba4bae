// A game as PGN: the pages' only writer. It needs no request, so that a game can be taken out while the server is gone.

import { ROOT, START, inReadingOrder, mainLine, turnAfter } from "./game.js";
import { moveNumber } from "./position.js";
import { SIDE_NAMES, capitalised } from "./wording.js";

const LINE_LENGTH = 79;

/**
 * @param {Game} game
 * @param {string | null} [ending] How the rules end the game, if that is known.
 */
export function resultOf(game, ending) {
  const [{ result }, { san }] = [game, game.nodes[game.end]];
  if (result && result !== "*") return result;
  if (san.endsWith("#")) return turnAfter(game, game.end) === "white" ? "0-1" : "1-0";
  return ending?.startsWith("draw") ? "1/2-1/2" : "*";
}

/**
 * A tag's value, unless it only says that it is unknown.
 * @param {Tag[]} tags
 * @param {string} name
 */
export function tagValue(tags, name) {
  const value = tags.find(([other]) => other === name)?.[1] ?? "";
  return /^[-?.*\s]*$/.test(value) ? "" : value.replaceAll(".??", "");
}

/**
 * How a game ended, in words. It is empty for one that goes on.
 * @param {Game} game
 * @param {string | null} [ending]
 */
export function resultText(game, ending) {
  const result = resultOf(game, ending);
  if (result === "*") return "";
  const isByRule = ending && result === resultOf({ ...game, result: undefined }, ending);
  const termination = tagValue(game.tags, "Termination").replace(/^normal$/i, "");
  const words = isByRule ? ending : { "1-0": "White won", "0-1": "Black won", "1/2-1/2": "drawn" }[result];
  return [result.replaceAll("1/2", "½"), capitalised(words ?? ""), isByRule ? "" : termination].filter(Boolean).join(" · ");
}

/**
 * A loaded game's own tags, or else those of a casual game.
 * @param {Game} game
 * @returns {Tag[]}
 */
export function tagsOf({ tags, created, players, chess960, fen }) {
  if (tags.length) return tags;
  const day = new Date(created);
  const date = [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => String(part).padStart(2, "0"));
  return Object.entries({
    Event: "Casual game", Site: "?", Date: date.join("."), Round: "-", White: players?.white ?? "?", Black: players?.black ?? "?", Result: "*",
    ...(chess960 && { Variant: "Chess960" }),
    ...(fen !== START && { SetUp: "1", FEN: fen }),
  });
}

/** @type {(game: Game, side: Side) => string} */
export const playerName = (game, side) => tagValue(tagsOf(game), SIDE_NAMES[side]) || SIDE_NAMES[side];

/**
 * A game with the tags of its review's opening, where it has none.
 * @param {Game} game
 * @param {Review | undefined} review
 * @returns {Game}
 */
export function withOpening(game, review) {
  const [tags, opening] = [tagsOf(game), mainLine(game).map((id) => review?.openings?.[id]).findLast(Boolean)];
  const added = Object.entries(opening ? { ECO: opening.eco, Opening: opening.name } : {}).filter(([name]) => !tagValue(tags, name));
  return added.length ? { ...game, tags: [...tags.filter(([name]) => !added.some(([other]) => other === name)), ...added] } : game;
}

/** @type {(words: string[]) => string} */
const lineText = (words) => words.join(" ");
/** @type {(game: Game, move: Written) => string[][]} */
const variationsOf = (game, { variations }) => variations.map((variation) => ["(", ...wordsOf(game, variation), ")"]);

/**
 * Lichess reads a move's notes in one order only: glyphs, then comments, then all its variations.
 * @param {string[]} notes
 */
function sorted(notes) {
  const starting = (/** @type {RegExp} */ start) => notes.filter((note) => start.test(note));
  const [comments, unread, results] = [starting(/^[{;%]/), starting(/^\(/), starting(/^(\*$|\d.*-)/)];
  return { glyphs: starting(/^(?![{;%(]|\*$|\d.*-)/), comments, last: [...unread, ...results] };
}

/**
 * @param {Game} game
 * @param {Written[]} line
 * @param {Annotations} annotations
 * @returns {string[]}
 */
function wordsOf(game, line, annotations = {}) {
  const ahead = (/** @type {Written | undefined} */ move) => sorted((move && !move.repeated && game.nodes[move.id].before) || []);
  let follows = false;
  return line.flatMap((written, index) => {
    const { id, ply, repeated } = written;
    const { san, after = [] } = game.nodes[id];
    const { added = [], removed = [] } = annotations[id] ?? {};
    // Only a line's first move has comments before it. Those of a later one go to the move before, as readers take them.
    const own = [...ahead(written).glyphs, ...(repeated ? [] : after), ...ahead(line[index + 1]).comments, ...ahead(written).last];
    const { glyphs, comments, last } = sorted(annotations[id] ? annotations[id].after ?? [] : own);
    const variations = [...variationsOf(game, written).filter((words) => !removed.includes(lineText(words))), ...added];
    const move = follows && ply % 2 ? san : `${moveNumber(ply).replace("…", "...")} ${san}`;
    follows = !comments.length && !variations.length && !last.length;
    return [...(index ? [] : ahead(written).comments), move, ...glyphs, ...comments, ...variations.flat(), ...last];
  });
}

/**
 * What a review wrote into a game. Only the changes are kept, so that variations made later go out too.
 * @param {Game} game
 * @param {Game} reviewed
 * @returns {Annotations}
 */
export function annotationsOf(game, reviewed) {
  const line = inReadingOrder(game);
  return Object.fromEntries(inReadingOrder(reviewed).map((move, index) => {
    const [had, has] = [variationsOf(game, line[index]).map(lineText), variationsOf(reviewed, move)];
    const [added, kept] = [has.filter((words) => !had.includes(lineText(words))), has.map(lineText)];
    return [line[index].id, { after: reviewed.nodes[move.id].after, added, removed: had.filter((text) => !kept.includes(text)) }];
  }));
}

/**
 * @param {Game} game
 * @param {string | null} [ending]
 * @param {Annotations} [annotations]
 */
export function writePgn(game, ending, annotations) {
  const result = resultOf(game, ending);
  const isAsLoaded = game.tags.length > 0 && result === game.result;
  const header = tagsOf(game).map(([name, value]) => {
    return `[${name} "${/^result$/i.test(name) && !isAsLoaded ? result : value.replace(/[\\"]/g, "\\$&")}"]`;
  });
  const lines = [""];
  for (const word of [...(game.nodes[ROOT].after ?? []), ...wordsOf(game, inReadingOrder(game), annotations), result, ...game.outro]) {
    const last = lines[lines.length - 1];
    // A comment after % must start its line, and one after % or ; ends it.
    if (last && (word.startsWith("%") || last.length + word.length >= LINE_LENGTH)) lines.push(word);
    else lines[lines.length - 1] = last ? `${last} ${word}` : word;
    if (/^[%;]/.test(word)) lines.push("");
  }
  return `${header.join("\n")}\n\n${lines.join("\n").trimEnd()}\n`;
}
