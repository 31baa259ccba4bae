// A bounded queue of notes and the reader's place in it. Pure: each step returns a new queue.

/** @typedef {{ notes: readonly string[], cursor: number }} Queue */

export const NOTES_CAPACITY = 40;
/** @type {Queue} */
export const NO_NOTES = { notes: [], cursor: 0 };

/**
 * A reader on the newest note follows the new one. Any other stays on the same note, so the cursor
 * shifts by the number evicted, and rests on the oldest if its own note is gone.
 * @param {Queue} queue
 * @param {string[]} added
 * @returns {Queue}
 */
export function addNotes({ notes, cursor }, added, capacity = NOTES_CAPACITY) {
  const all = [...notes, ...added];
  const dropped = Math.max(0, all.length - capacity);
  const following = cursor >= notes.length - 1;
  return { notes: all.slice(dropped), cursor: Math.max(0, (following ? all.length - 1 : cursor) - dropped) };
}

/**
 * @param {Queue} queue
 * @param {number} step
 * @returns {Queue}
 */
export function pageNotes({ notes, cursor }, step) {
  return { notes, cursor: Math.max(0, Math.min(cursor + step, notes.length - 1)) };
}
