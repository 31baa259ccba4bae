// The panel of notes from the search.

import { arrowButton, byId, html, onChange, setIdle } from "../shell/dom.js";
import { notesQueue, pageNotes } from "./notes-queue.js";
import { gameOf, viewOf } from "../model/shown.js";

/** @type {Part} */
export function notesPart(act, now) {
  const queue = () => notesQueue(gameOf(now()), viewOf(now()).note);
  const page = (/** @type {number} */ step) => act("readNote", pageNotes(queue(), step));
  const [text, place] = [html("p", { class: "note", "aria-live": "polite" }), html("span", { class: "place" })];
  const [older, newer] = [arrowButton("left", "Older note", () => page(-1)), arrowButton("right", "Newer note", () => page(1))];
  byId("notes").append(text, html("div", { class: "paging" }, older, newer, place));

  const write = onChange((/** @type {string | undefined} */ note) => {
    // A note is its move, a colon, and the remark.
    const [move, ...remark] = note?.split(": ") ?? ["", "Notes from Candor’s search appear here as it plays."];
    text.replaceChildren(html("b", {}, move), remark.join(": "));
  });
  return () => {
    const { notes, cursor } = queue();
    write(notes[cursor]?.text);
    place.textContent = notes.length ? `${cursor + 1} / ${notes.length}` : "";
    setIdle(older, cursor === 0);
    setIdle(newer, cursor >= notes.length - 1);
  };
}
