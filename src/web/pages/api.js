// Calls to `candor serve`.

/**
 * @param {"game" | "import" | "search"} route
 * @param {object} request
 * @param {AbortSignal} [signal] Aborting also stops the search.
 */
export async function ask(route, request, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/v1/${route}`, { method: "POST", headers, body: JSON.stringify(request), signal })
    .catch((error) => {
      throw signal?.aborted ? error : new Error("Candor does not answer. Is “candor serve” still running?");
    });
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The part of a request that names a position.
 * @param {GameState} game
 * @param {number} made How many of its moves to keep.
 */
export function positionIn(game, made = game.moves.length) {
  return { fen: game.start, moves: game.moves.slice(0, made).map(({ uci }) => uci) };
}
