// The dialog that takes a FEN or PGN in and gives them out.

import { ask, messageOf } from "./api.js";
import { byId, html } from "./dom.js";

/** @param {string} id */
const textBox = (id) => /** @type {HTMLTextAreaElement} */ (byId(id));

/**
 * @param {() => Promise<GameState>} current
 * @param {(game: GameState) => void} load
 */
export function setUpExchange(current, load) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("exchange"));
  /** @type {(id: string, action: () => Promise<string | void>) => void} */
  const onPress = (id, action) => byId(id).addEventListener("click", async () => {
    byId("exchange-message").textContent = (await action().catch(messageOf)) ?? "";
  });

  onPress("open-exchange", async () => {
    // Filled before it opens, so that nothing typed is overwritten.
    try {
      ({ fen: textBox("fen").value, pgn: textBox("pgn").value } = await current());
    } finally {
      dialog.showModal();
    }
  });
  for (const id of ["fen", "pgn"]) {
    onPress(`copy-${id}`, async () => {
      await navigator.clipboard.writeText(textBox(id).value);
      return `${id.toUpperCase()} copied.`;
    });
    onPress(`load-${id}`, async () => {
      const text = textBox(id).value;
      /** @type {GameState} */
      const game = await (id === "fen" ? ask("game", { fen: text }) : ask("import", { pgn: text }));
      load(game);
      if (game.warnings.length) return `Loaded, with a warning: ${game.warnings.join("; ")}.`;
      dialog.close();
    });
  }
  onPress("save-pgn", async () => {
    const href = `data:application/x-chess-pgn,${encodeURIComponent(textBox("pgn").value)}`;
    html("a", { href, download: "candor.pgn" }).click();
  });
  onPress("close-exchange", async () => dialog.close());
}
