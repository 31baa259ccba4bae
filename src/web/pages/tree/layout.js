// Where the tree's boxes and edges go: the root, its candidates and their replies, left to right.

export const BOX_HEIGHT = 24;
// The review page keeps just so many.
const SHOWN_CANDIDATES = 5;
const SHOWN_REPLIES = 3;
/** In a low window, the last candidates make way for the cut-off replies of the first. */
const FEWEST_CANDIDATES = 3;
const FEWEST_SPARE_ROWS = 2;
/** The advance of one character of the tree's font, and the space beside the text. */
const CHARACTER = 7.25;
export const BOX_PADDING = 6;
const MARGIN = 10;
const BEND = 10;
const ROW = BOX_HEIGHT + 4;
const FAMILY_GAP = 10;

/**
 * @typedef {object} Box
 * @property {string} key The moves from the root, which name the same node at every depth.
 * @property {Reply[]} path
 * @property {number} x
 * @property {number} y The height of the box's middle.
 * @property {number} width
 * @property {boolean} best Whether the box is on the best line.
 * @property {string} edge The path from its parent, in cubic beziers.
 */

/** @typedef {[number, number]} Point */

/** @type {(from: Point, to: Point) => string} */
const sweep = ([x0, y0], [x1, y1]) => `C${(x0 + x1) / 2} ${y0} ${(x0 + x1) / 2} ${y1} ${x1} ${y1}`;
/** @type {(corner: Point, to: Point) => string} */
const bend = (corner, to) => `C${corner.join(" ")} ${corner.join(" ")} ${to.join(" ")}`;
/** @type {(from: Point, ...curves: string[]) => string} */
const stroke = (from, ...curves) => `M${from.join(" ")}${curves.join("")}`;

/**
 * @param {Depth} depth
 * @param {object} options
 * @param {boolean} options.expanded Draw every move, not only the leading ones.
 * @param {string} [options.played] A move to draw however far down it stands.
 * @param {string[]} options.bestLine Its first move is drawn too.
 * @param {number} options.room The width to fill.
 * @param {number} options.headroom The height that the folded tree should keep within.
 * @param {(path: Reply[]) => number} options.characters The length of a box's text.
 */
export function layOutTree(depth, { expanded, played, bestLine, room, headroom, characters }) {
  const top = (/** @type {number} */ count) => depth.moves.filter((move, rank) => rank < count || move.uci === played || move.uci === bestLine[0]);
  let count = SHOWN_CANDIDATES;
  while (count > FEWEST_CANDIDATES && spareRows(top(count), headroom) < FEWEST_SPARE_ROWS) count--;
  const candidates = expanded ? depth.moves : top(count);
  const shown = shareRows(candidates, played, headroom);
  const repliesTo = (/** @type {Candidate} */ move) => move.replies.slice(0, expanded ? undefined : shown.get(move));
  const widest = (/** @type {Reply[][]} */ paths) =>
    Math.ceil(paths.reduce((most, path) => Math.max(most, characters(path)), 0) * CHARACTER) + 2 * BOX_PADDING;
  const widths = [
    widest([[]]),
    widest(candidates.map((move) => [move])),
    widest(candidates.flatMap((move) => repliesTo(move).map((reply) => [move, reply]))),
  ];
  const spare = room - 2 * MARGIN - widths[0] - widths[1] - widths[2];
  const gap = Math.floor(expanded ? 40 : Math.min(Math.max(spare / 2, 16), 170));
  const left = expanded ? MARGIN : MARGIN + Math.max(0, Math.floor(spare / 2) - gap);
  const columns = [left, left + widths[0] + gap, left + widths[0] + widths[1] + 2 * gap];

  /** @type {(path: Reply[], x: number, y: number, edge: string) => Box} */
  const box = (path, x, y, edge) => ({
    key: path.map((node) => node.uci).join(" "),
    path,
    x,
    y,
    width: widths[path.length],
    best: path.every((node, index) => node.uci === bestLine[index]),
    edge,
  });
  const boxes = (expanded ? espalier : fan)({ candidates, repliesTo, columns, widths, box });
  return {
    boxes,
    width: boxes.reduce((most, { x, width }) => Math.max(most, x + width), 0) + MARGIN,
    height: boxes.reduce((most, { y }) => Math.max(most, y), 0) + BOX_HEIGHT / 2 + MARGIN + FAMILY_GAP / 2,
  };
}

/** @type {(candidates: Candidate[], headroom: number) => number} */
const spareRows = ({ length }, headroom) => Math.floor((headroom - 2 * MARGIN - length * FAMILY_GAP) / ROW) - length;

/**
 * How many replies the folded tree draws for each move: always the best, and more while they fit.
 * @param {Candidate[]} candidates
 * @param {string | undefined} played
 * @param {number} headroom
 */
function shareRows(candidates, played, headroom) {
  const shown = new Map(candidates.map((move) => [move, 1]));
  const queue = [...new Set([candidates[0], ...candidates.filter(({ uci }) => uci === played), ...candidates])];
  let spare = Math.max(spareRows(candidates, headroom), FEWEST_SPARE_ROWS);
  for (let rows = 2; rows <= SHOWN_REPLIES; rows++) {
    for (const move of queue) if (move.replies.length >= rows && spare-- > 0) shown.set(move, rows);
  }
  return shown;
}

/**
 * @typedef {object} Frame
 * @property {Candidate[]} candidates
 * @property {(move: Candidate) => Reply[]} repliesTo
 * @property {number[]} columns
 * @property {number[]} widths
 * @property {(path: Reply[], x: number, y: number, edge: string) => Box} box
 */

/**
 * A row for each reply, with every parent level with the middle of its children.
 * @param {Frame} frame
 */
function fan({ candidates, repliesTo, columns, widths, box }) {
  let top = MARGIN + BOX_HEIGHT / 2;
  const families = candidates.map((move) => {
    const rows = Math.max(repliesTo(move).length, 1);
    const family = { move, top, middle: top + ((rows - 1) * ROW) / 2 };
    top += rows * ROW + FAMILY_GAP;
    return family;
  });
  const rootY = Math.round((families[0].middle + families[families.length - 1].middle) / 2);
  /** @type {(path: Reply[], parentY: number, y: number) => Box} */
  const child = (path, parentY, y) => {
    const layer = path.length;
    /** @type {Point} */
    const from = [columns[layer - 1] + widths[layer - 1], parentY];
    return box(path, columns[layer], y, stroke(from, sweep(from, [columns[layer], y])));
  };
  return [
    box([], columns[0], rootY, ""),
    ...families.flatMap(({ move, top, middle }) => [
      child([move], rootY, middle),
      ...repliesTo(move).map((reply, row) => child([move, reply], middle, top + row * ROW)),
    ]),
  ];
}

/**
 * A row for each candidate, since a fan of a thousand replies would hide the ranking. Candidates
 * branch off a trunk, and replies hang from a limb above their row. Each edge starts where the one
 * before it branched off, so that no stretch is inked twice.
 * @param {Frame} frame
 */
function espalier({ candidates, repliesTo, columns, widths, box }) {
  const pitch = BOX_HEIGHT + 18;
  const rootY = MARGIN + BOX_HEIGHT;
  const trunk = (columns[0] + widths[0] + columns[1]) / 2;
  /** @type {Point} */
  const root = [columns[0] + widths[0], rootY];
  const rows = candidates.flatMap((move, row) => {
    const y = rootY + row * pitch;
    /** @type {Point} */
    const fork = [trunk, y - 2 * BEND];
    /** @type {Point} */
    const above = [trunk, fork[1] - pitch];
    const down = row === 1 ? stroke(root, bend([trunk, rootY], fork)) : stroke(above, sweep(above, fork));
    const edge = row === 0 ? stroke(root, sweep(root, [columns[1], y])) : down + bend([trunk, y], [columns[1], y]);

    const limb = y - BOX_HEIGHT / 2 - BEND;
    /** @type {Point} */
    let from = [columns[1] + widths[1], y];
    const replies = repliesTo(move).map((reply, column) => {
      const x = columns[2] + column * (widths[2] + 8);
      if (column === 0) return box([move, reply], x, y, stroke(from, sweep(from, [x, y])));
      /** @type {Point} */
      const start = column === 1 ? [columns[2], limb] : from;
      const rise = column === 1 ? stroke(from, sweep(from, start)) : stroke(from);
      from = [x, limb];
      const drop = bend([x + 2 * BEND, limb], [x + 2 * BEND, limb + BEND]);
      return box([move, reply], x, y, rise + sweep(start, from) + drop);
    });
    return [box([move], columns[1], y, edge), ...replies];
  });
  return [box([], columns[0], rootY, ""), ...rows];
}
