import assert from "node:assert/strict";
import { test } from "node:test";
import { addMove, amendMove, blankGame, cutAt } from "../../src/web/pages/model/game.js";
import { NOTES_CAPACITY, notesQueue, pageNotes } from "../../src/web/pages/serve/notes-queue.js";

const BLANK = blankGame({ id: "a", created: 0 });

function noted(game, notes) {
  const [grown, id] = addMove(game, game.end, { san: "e4", uci: "e2e4" });
  return { ...amendMove(grown, id, { notes: [...notes] }), end: id };
}

function read(game, reading, capacity) {
  const { notes, cursor } = notesQueue(game, reading, capacity);
  return [notes.map(({ text }) => text).join(""), cursor];
}

test("a reader on the newest note follows new ones", () => {
  assert.deepEqual(read(BLANK, null), ["", 0]);
  assert.deepEqual(read(noted(noted(BLANK, "ab"), "cd"), null), ["abcd", 3]);
  assert.deepEqual(read(noted(noted(BLANK, "abc"), "d"), null, 3), ["bcd", 2]);
});

test("a reader who has paged back keeps their note, or the oldest once it is pushed out", () => {
  const game = noted(BLANK, "abcd");
  const reading = pageNotes(notesQueue(game, null), -1);
  assert.deepEqual(read(noted(game, "e"), reading, 9), ["abcde", 2]);
  assert.deepEqual(read(noted(game, "e"), reading, 4), ["bcde", 1]);
  assert.deepEqual(read(noted(game, "efg"), reading, 3), ["efg", 0]);
});

test("paging stops at both ends", () => {
  const game = noted(BLANK, "abc");
  assert.deepEqual([-1, 1].map((step) => pageNotes(notesQueue(BLANK, null), step)), [null, null]);
  assert.deepEqual([-5, -1, 1].map((step) => read(game, pageNotes(notesQueue(game, null), step))[1]), [0, 1, 2]);
});

test("a note goes with its move", () => {
  const game = noted(noted(BLANK, "ab"), "cd");
  assert.deepEqual(read(cutAt(game, game.end), pageNotes(notesQueue(game, null), -1)), ["ab", 1]);
});

test("in any sequence of steps a reader keeps their note for as long as it is shown", () => {
  let [game, reading, count, seed] = [BLANK, null, 0, 1];
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  for (let step = 0; step < 500; step++) {
    reading = pageNotes(notesQueue(game, reading), random(21) - 10);
    const before = notesQueue(game, reading);
    game = noted(game, Array.from({ length: random(4) }, () => `note ${++count}`));
    const { notes, cursor } = notesQueue(game, reading);
    const kept = notes.find(({ text }) => text === before.notes[before.cursor]?.text) ?? notes[0];
    assert.equal(notes[cursor], before.cursor >= before.notes.length - 1 ? notes.at(-1) : kept);
    assert.equal(notes.length, Math.min(count, NOTES_CAPACITY));
  }
});
