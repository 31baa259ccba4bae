// A table's reasons, each sentence of which is said once.

import { lineOf, moveNumber } from "./position.js";

/** A full stop after a bare number belongs to a move. */
const SENTENCE_END = /(?<=\.)(?<!\s\d+\.+|^\d+\.+)\s+/;
const REPLY_PLIES = 3;

/**
 * A row that has nothing new to say gives the play that follows.
 * @param {Row[]} rows
 * @param {number} ply Of the position.
 */
export function freshReasons(rows, ply) {
  const said = new Set();
  return rows.map((row) => {
    const sentences = (row.reason?.text ?? "").split(SENTENCE_END).filter(Boolean);
    const claims = sentences.map((sentence) => sentence.replace(/^It also /, "").toLowerCase());
    // The later sentences lean on the first.
    const fresh = said.has(claims[0]) ? [] : sentences.filter((_, index) => !said.has(claims[index]));
    if (fresh.length) claims.forEach((claim) => said.add(claim));
    const sequel = lineOf(row).slice(1, 1 + REPLY_PLIES).map(({ san }, index) => (index && (ply + index) % 2 === 0 ? san : `${moveNumber(ply + 1 + index)} ${san}`));
    return (fresh.length || !sentences.length ? fresh : sequel).join(" ");
  });
}
