// Which depths of a search the tree offers, and whose scores it shows.

import { reversed, scoreText } from "../model/wording.js";

const MOST_DEPTHS = 24;
const FIRST_DEPTHS = 4;

/**
 * Leaves out depths that only repeat a mate, and in a very deep search those that keep the choice.
 * @param {Depth[]} depths
 */
export function tellingDepths(depths) {
  /** @type {(all: Depth[], repeats: (best: Candidate, before: Candidate, index: number) => boolean) => Depth[]} */
  const thinned = (all, repeats) =>
    all.filter(({ moves }, index) => index === 0 || index === all.length - 1 || !repeats(moves[0], all[index - 1].moves[0], index));
  const some = thinned(depths, ({ score }, before) => "mate" in score && scoreText(score) === scoreText(before.score));
  if (some.length <= MOST_DEPTHS) return some;
  const few = thinned(some, ({ uci }, before, index) => index >= FIRST_DEPTHS && uci === before.uci);
  return few.filter((_, index) => index < FIRST_DEPTHS || index >= few.length - MOST_DEPTHS + FIRST_DEPTHS);
}

/**
 * @param {Depth} depth
 * @param {boolean} isMover Whether the reader wants the scores of the side to move, as a search gives them.
 * @returns {Depth}
 */
export function seenBy(depth, isMover) {
  if (isMover) return depth;
  const moves = depth.moves.map(({ odds: { win, draw, loss }, replies, ...move }) => {
    return reversed({ ...move, odds: { win: loss, draw, loss: win }, replies: replies.map(reversed) });
  });
  return { ...depth, moves };
}
