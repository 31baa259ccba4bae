// The pieces, drawn on a square of 100 units.

import { svg } from "../shell/dom.js";
import { sideOf } from "../model/position.js";

/** @type {(x: number, y: number, radius: number) => string} */
const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
/** @type {(y: number, width: number) => string} */
const collar = (y, width) => `M${50 - width / 2} ${y}h${width}a3.5 3.5 0 0 1 0 7h${-width}a3.5 3.5 0 0 1 0-7z`;
/** @type {(width: number) => string} */
const plinth = (width) => `M${50 - width / 2} 88h${width}v-5q0-6-6-6h${12 - width}q-6 0-6 6z`;

/** @type {Record<string, { name: string, parts: string[], engraving: string }>} Parts go back to front. */
const DRAWINGS = {
  p: {
    name: "pawn",
    parts: ["M35 77c6-7 8-15 9-25h12c1 10 3 18 9 25z", ball(50, 35, 12), collar(46, 22), plinth(44)],
    engraving: "",
  },
  n: {
    name: "knight",
    parts: [
      "M31 77c0-13 12-17 17-30-4 4-8 5-13 6-2 1-4 6-8 6s-10-4-10-9c0-3 8-13 12-21 2-3 5-5 9-6l1-11 10 9c19 2 28 21 23 56z",
      plinth(54),
    ],
    engraving: `${ball(36, 35, 1)}M24 50h.1M54 29c9 5 12 18 11 36M37 77h27`,
  },
  b: {
    name: "bishop",
    parts: [
      "M42 64h16c1 6 4 10 8 13H34c4-3 7-7 8-13z",
      "M50 20c10 8 18 17 18 26 0 7-4 11-8 14H40c-4-3-8-7-8-14 0-9 8-18 18-26z",
      ball(50, 16, 5),
      collar(59, 24),
      plinth(52),
    ],
    engraving: "M56 34l-8 13M39 77h22",
  },
  r: {
    name: "rook",
    parts: ["M32 77l4-37h28l4 37z", "M27 18h11v8h7v-8h10v8h7v-8h11v16l-8 7H35l-8-7z", plinth(54)],
    engraving: "M39 41h22M36 77h28",
  },
  q: {
    name: "queen",
    parts: [
      "M30 77l-1-8-14-36 20 19 2-30 13 27 13-27 2 30 20-19-14 36-1 8z",
      ball(14, 30, 5),
      ball(37, 18, 5),
      ball(63, 18, 5),
      ball(86, 30, 5),
      plinth(56),
    ],
    engraving: "M34 68q16-5 32 0M34 77h32",
  },
  k: {
    name: "king",
    parts: [
      "M46.5 8h7v7h7v7h-7v14h-7V22h-7v-7h7z",
      "M30 77v-8C22 62 15 56 15 48c0-13 21-17 35-1 14-16 35-12 35 1 0 8-7 14-15 21v8z",
      "M50 30c6 0 9 4 9 9 0 7-6 13-9 21-3-8-9-14-9-21 0-5 3-9 9-9z",
      plinth(56),
    ],
    engraving: "M34 68q16-5 32 0M34 77h32M43 44q3 7 7 16 4-9 7-16",
  },
};

/** @param {string} piece A FEN letter. */
export function pieceName(piece) {
  return `${sideOf(piece)} ${DRAWINGS[piece.toLowerCase()].name}`;
}

/** @param {string} piece A FEN letter. */
export function drawPiece(piece) {
  const { parts, engraving } = DRAWINGS[piece.toLowerCase()];
  return svg(
    "svg",
    { class: `piece ${sideOf(piece)}`, viewBox: "0 0 100 100", "aria-hidden": true },
    ...parts.map((d) => svg("path", { d })),
    svg("path", { class: "engraving", d: engraving }),
  );
}
