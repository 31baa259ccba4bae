// Trees stand in a page as deflated JSON in base64, and are unpacked only when looked at.

/**
 * @param {string} packed
 * @returns {Promise<Analysis>}
 */
export function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
