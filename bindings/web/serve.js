// Serves a folder on this machine alone, as plain static hosting does: `node serve.js FOLDER [PORT]`.

import { createServer } from "node:http";
import sirv from "sirv";

/** @param {string} folder @param {number} port @param {Record<string, string>} headers @returns {Promise<import("node:http").Server>} */
export function serve(folder, port = 0, headers = {}) {
  const setHeaders = (response) => response.setHeaders(new Map(Object.entries(headers)));
  const server = createServer(sirv(folder, { dev: true, setHeaders }));
  return new Promise((resolve, reject) => server.on("error", reject).listen(port, "127.0.0.1", () => resolve(server)));
}

if (import.meta.filename === process.argv[1]) {
  const server = await serve(process.argv[2], Number(process.argv[3] ?? 0));
  console.log(`Open http://localhost:${server.address().port}/ and press Ctrl-C when you have heard enough.`);
}
