// Tables and trees come as deflated JSON in base64, and are unpacked only when looked at.

/** @param {string} packed */
export function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {{ packed: string }} want */
async function* unpacking({ packed }) {
  yield await unpack(packed).catch(() => {
    throw new Error("This part of the review is damaged.");
  });
}

/** @type {Pick<Jobs, "table" | "tree">} */
export const PACKED_JOBS = { table: unpacking, tree: unpacking };
