// Moving pieces for display. The binary has checked every move, so no rule is judged here.

/** @param {string} fen */
export function piecesOf(fen) {
  /** @type {Map<string, string>} */
  const pieces = new Map();
  fen.split(" ")[0].split("/").forEach((row, index) => {
    [...row.replace(/\d/g, (run) => ".".repeat(Number(run)))].forEach((piece, file) => {
      if (piece !== ".") pieces.set("abcdefgh"[file] + (8 - index), piece);
    });
  });
  return pieces;
}

/**
 * @param {string} piece
 * @returns {Side}
 */
export function sideOf(piece) {
  return piece === piece.toUpperCase() ? "white" : "black";
}

/**
 * Makes a move in place, and returns the squares that its piece left and reached: none for a null move.
 * @param {Map<string, string>} pieces
 * @param {Step} step
 */
function movePiece(pieces, { uci, san }) {
  if (uci === "0000") return [];
  const [from, to, promotion] = [uci.slice(0, 2), uci.slice(2, 4), uci[4]];
  const piece = pieces.get(from) ?? "";
  const own = (/** @type {string} */ role) => (sideOf(piece) === "white" ? role.toUpperCase() : role);
  pieces.delete(from);
  if (san.startsWith("O-O")) {
    const [corner, kingFile, rookFile] = san.startsWith("O-O-O") ? "acd" : "hgf";
    // Chess960 writes castling as the king moving onto its rook.
    pieces.delete(pieces.has(to) ? to : corner + from[1]);
    pieces.set(kingFile + from[1], piece).set(rookFile + from[1], own("r"));
    return [from, kingFile + from[1]];
  }
  if (piece === own("p") && !pieces.has(to)) pieces.delete(to[0] + from[1]);
  pieces.set(to, promotion ? own(promotion) : piece);
  return [from, to];
}

/**
 * Halfmoves since the start of the game: even when White is to move.
 * @param {string} fen
 */
export function plyOf(fen) {
  const fields = fen.split(" ");
  return 2 * (Number(fields[5]) - 1) + (fields[1] === "b" ? 1 : 0);
}

/**
 * @param {number} ply
 * @returns {Side}
 */
export function sideAt(ply) {
  return ply % 2 ? "black" : "white";
}

/**
 * "12." or "12…".
 * @param {number} ply
 */
export function moveNumber(ply) {
  return Math.floor(ply / 2) + 1 + (ply % 2 ? "…" : ".");
}

/**
 * A line as a search gives it, in SAN and in UCI.
 * @param {Step & { line?: string[], pv?: string[] }} move
 * @returns {Step[]}
 */
export function lineOf({ san, uci, line = [san], pv = [uci] }) {
  return pv.map((uci, index) => ({ uci, san: line[index] }));
}

/**
 * The squares that choose a move.
 * @param {Step} step
 * @returns {LegalMove}
 */
export function asLegal({ san, uci }) {
  const corner = uci[0] === "e" && san.startsWith("O-O") && { g: "h", c: "a" }[uci[2]];
  return { san, uci, from: uci.slice(0, 2), to: [uci.slice(2, 4), ...(corner ? [corner + uci[1]] : [])], promotion: uci[4] ?? null };
}

/**
 * @param {string} fen
 * @param {Step[]} steps
 * @returns {Scene}
 */
export function sceneAfter(fen, steps) {
  const pieces = piecesOf(fen);
  const marked = steps.map((step) => movePiece(pieces, step)).at(-1);
  const check = /[+#]$/.test(steps.at(-1)?.san ?? "");
  return { pieces, marked, checked: check ? sideAt(plyOf(fen) + steps.length) : undefined };
}
