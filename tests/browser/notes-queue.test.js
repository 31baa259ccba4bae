import assert from "node:assert/strict";
import { test } from "node:test";
import { NOTES_CAPACITY, NO_NOTES, addNotes, pageNotes } from "../../src/web/pages/notes-queue.js";

const queue = (notes, cursor) => Object.freeze({ notes: Object.freeze([...notes]), cursor });

test("a reader on the newest note follows new ones", () => {
  assert.deepEqual(addNotes(NO_NOTES, ["a"]), queue("a", 0));
  assert.deepEqual(addNotes(queue("ab", 1), ["c", "d"], 9), queue("abcd", 3));
  assert.deepEqual(addNotes(queue("abc", 2), ["d"], 3), queue("bcd", 2));
});

test("a reader who has paged back stays put while nothing is evicted", () => {
  assert.deepEqual(addNotes(queue("abc", 1), ["d"], 4), queue("abcd", 1));
  assert.deepEqual(addNotes(queue("ab", 0), ["c"], 9), queue("abc", 0));
});

test("eviction shifts the cursor by the number dropped, and no further than the oldest note", () => {
  assert.deepEqual(addNotes(queue("abcd", 2), ["e"], 4), queue("bcde", 1));
  assert.deepEqual(addNotes(queue("abcd", 2), ["e", "f", "g"], 5), queue("cdefg", 0));
  assert.deepEqual(addNotes(queue("abc", 0), ["d", "e", "f", "g"], 3), queue("efg", 0));
});

test("adding nothing changes nothing", () => {
  for (const before of [NO_NOTES, queue("abc", 0), queue("abc", 2)]) assert.deepEqual(addNotes(before, [], 3), before);
});

test("paging stops at both ends", () => {
  assert.deepEqual([-1, 1].map((step) => pageNotes(NO_NOTES, step).cursor), [0, 0]);
  assert.deepEqual([-5, -1, 1, 5].map((step) => pageNotes(queue("abc", 1), step).cursor), [0, 0, 2, 2]);
});

test("in any sequence of steps a reader keeps their note for as long as it exists", () => {
  let [state, count, seed] = [NO_NOTES, 0, 1];
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  for (let step = 0; step < 5000; step++) {
    state = pageNotes(state, random(21) - 10);
    const [reading, newest] = [state.notes[state.cursor], state.notes.at(-1)];
    state = addNotes(state, Array.from({ length: random(4) }, () => `note ${++count}`));
    const kept = state.notes.includes(reading) ? reading : state.notes[0];
    assert.equal(state.notes[state.cursor], reading === newest ? state.notes.at(-1) : kept);
    assert.equal(state.notes.length, Math.min(count, NOTES_CAPACITY));
  }
});
