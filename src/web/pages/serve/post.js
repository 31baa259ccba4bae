// How a request reaches the server. The site, which has none, puts another module in this one's place.

/** @type {(route: string, body: Blob, signal: AbortSignal) => Promise<Response>} */
export const post = (route, body, signal) => fetch(`api/v1/${route}`, { method: "POST", body, signal });
