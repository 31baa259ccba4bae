// The notes of a game's moves, and the reader's place among them. A note goes when its move does.

import { pathTo, tipOf } from "../model/game.js";

export const NOTES_CAPACITY = 40;

/**
 * A reader on the newest note follows new ones. Any other stays on the same note, and rests on the oldest once
 * that has been pushed out.
 * @param {Game} game
 * @param {string | null} reading The key of the note being read, or null for the newest.
 */
export function notesQueue(game, reading, capacity = NOTES_CAPACITY) {
  const all = pathTo(game, tipOf(game)).flatMap((id) => (game.nodes[id].notes ?? []).map((text, index) => ({ key: `${id} ${index}`, text })));
  const notes = all.slice(-capacity);
  const found = all.findIndex(({ key }) => key === reading);
  return { notes, cursor: Math.max(0, found < 0 ? notes.length - 1 : found - (all.length - notes.length)) };
}

/**
 * What to read so many notes further on.
 * @param {ReturnType<typeof notesQueue>} queue
 * @param {number} step
 */
export function pageNotes({ notes, cursor }, step) {
  const to = Math.max(0, cursor + step);
  return to >= notes.length - 1 ? null : notes[to].key;
}
