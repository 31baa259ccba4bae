// `new Worker("candor.js")` speaks UCI in messages, a line in each. It is a classic script and a module alike.

const started = import("./uci.js").then(({ start }) => start((line) => postMessage(line)));
started.then((engine) => engine.closed).then(() => close(), reportError);
addEventListener("message", ({ data }) => started.then((engine) => engine.send(String(data))));
