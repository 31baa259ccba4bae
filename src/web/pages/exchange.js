// Taking a FEN or PGN in, by the dialog or by a drop, and giving them out.

import { Refusal, ask, readGames } from "./api.js";
import { byId, html, onPress } from "./dom.js";
import { bareText } from "./game.js";
import { birth } from "./jobs.js";
import { writePgn } from "./pgn.js";
import { gameOf, isReviewed, positionAfter, viewOf } from "./shown.js";

/** @param {string} id */
const textBox = (id) => /** @type {HTMLTextAreaElement} */ (byId(id));

/**
 * Of several files, one that cannot be read is named and the others are loaded.
 * @param {File[]} files
 * @param {AbortSignal} signal
 */
async function readAll(files, signal) {
  if (files.length === 1) return readGames(files[0], signal);
  const [games, warnings] = [/** @type {GameText[]} */ ([]), /** @type {string[]} */ ([])];
  for (const file of files) {
    const read = await readGames(file, signal).catch((error) => {
      if (error instanceof Refusal) return { games: [], warnings: [error.message.slice(0, -1)] };
      throw error;
    });
    games.push(...read.games);
    warnings.push(...read.warnings.map((warning) => `${file.name}: ${warning}`));
  }
  if (!games.length) throw new Refusal(`${warnings.join("; ")}.`);
  return { games, warnings };
}

/** @param {AbortSignal} signal */
async function readFen(signal) {
  /** @type {GameState} */
  const { start, chess960, warnings } = await ask("game", { fen: textBox("fen").value }, signal);
  return { games: [{ ...bareText(start), chess960 }], warnings };
}

/** @type {Part} */
export function exchangePart(act, now) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("exchange"));
  const withReview = /** @type {HTMLInputElement} */ (byId("with-review"));
  /** @type {Set<string>} The boxes that have been typed in. The others keep up with the game. */
  const edited = new Set();
  let loading = new AbortController();
  const say = (/** @type {string} */ text) => (dialog.open ? (byId("exchange-message").textContent = text) : act("tell", text));

  /** @param {State} state */
  function fillBoxes(state) {
    if (!dialog.open) return;
    const game = gameOf(state);
    const annotations = isReviewed(state, game.id) ? state.reviews[game.id].annotations : undefined;
    byId("review-choice").hidden = !annotations || edited.has("pgn");
    const pgn = writePgn(game, positionAfter(state, game.end)?.ending, withReview.checked ? annotations : undefined);
    const texts = { fen: positionAfter(state, viewOf(state).at)?.fen ?? "", pgn };
    for (const [id, text] of Object.entries(state.legacy ? { fen: "", pgn: "" } : texts)) {
      if (!edited.has(id) && textBox(id).value !== text) textBox(id).value = text;
    }
  }

  /** @type {(read: (signal: AbortSignal) => ReturnType<typeof readAll>, review: boolean) => Promise<void>} */
  async function load(read, review) {
    loading.abort();
    const { signal } = (loading = new AbortController());
    if (dialog.open) say("Reading…");
    try {
      const { games, warnings } = await read(signal);
      if (signal.aborted) return;
      edited.clear();
      if (!warnings.length) dialog.close();
      act("load", birth(), games, review);
      if (warnings.length) say(`Loaded, with a warning: ${warnings.join("; ")}.`);
    } catch (error) {
      if (!signal.aborted) say(/** @type {Error} */ (error).message);
    }
  }
  const loadPgn = (/** @type {boolean} */ review) => load((signal) => readGames(new Blob([textBox("pgn").value]), signal), review);

  onPress("open-exchange", () => {
    edited.clear();
    dialog.showModal();
    say("");
    fillBoxes(now());
  });
  for (const id of ["fen", "pgn"]) {
    const name = id.toUpperCase();
    textBox(id).addEventListener("input", () => {
      edited.add(id);
      fillBoxes(now());
    });
    onPress(`copy-${id}`, async () => {
      if (!textBox(id).value) return say(`There is no ${name} to copy${edited.has(id) ? "" : " until Candor answers"}.`);
      const copied = navigator.clipboard.writeText(textBox(id).value);
      say(await copied.then(() => `${name} copied.`, () => "The browser would not copy. Select the text and copy it yourself."));
    });
  }
  withReview.addEventListener("change", () => fillBoxes(now()));
  onPress("load-fen", () => load(readFen, false));
  onPress("load-pgn", () => loadPgn(false));
  onPress("review-pgn", () => {
    if (edited.has("pgn")) return loadPgn(true);
    dialog.close();
    act("mode", "review");
  });
  onPress("save-pgn", () => {
    const href = URL.createObjectURL(new Blob([textBox("pgn").value], { type: "application/x-chess-pgn" }));
    html("a", { href, download: "candor.pgn" }).click();
  });
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  onPress("open-file", () => picker.click());
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    if (files.length) load((signal) => readAll(files, signal), false).then(() => (picker.value = ""));
  });
  onPress("delete-game", () => {
    dialog.close();
    act("deleteGame", birth());
  });
  onPress("close-exchange", () => dialog.close());
  dialog.addEventListener("close", () => dialog.open || loading.abort());

  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    load((signal) => readAll(files, signal), true);
  });
  return fillBoxes;
}
