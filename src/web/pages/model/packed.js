// Tables and trees come as deflated JSON in base64, and are unpacked only when looked at.

/** @param {string} packed */
export async function unpack(packed) {
  try {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  } catch {
    throw new Error("This part of the review is damaged.");
  }
}
