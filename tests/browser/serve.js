// Serves a folder (default: dist) on loopback. PORT=0 takes any free port.
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import sirv from "sirv";

const folder = process.argv[2] ?? "dist";
const port = process.env.PORT ?? "8080";

function stop(message) {
  console.error(message);
  process.exit(1);
}

if (!existsSync(folder)) stop(`There is no ${folder} folder to serve. Run \`make site\` first.`);
if (!/^\d+$/.test(port) || Number(port) > 65535) stop(`PORT must be a number from 0 to 65535, not "${port}".`);

// A post on another port loads the element from here, as it would from GitHub Pages.
const setHeaders = (response) => response.setHeader("access-control-allow-origin", "*");
// `dev` reads the folder on every request, so a rebuild needs no restart.
const server = createServer(sirv(folder, { dev: true, setHeaders }));
server.on("error", (error) => stop(`Cannot serve on port ${port} (${error.code}). Set PORT to another.`));
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`Offset Lab is at http://127.0.0.1:${server.address().port}/`);
});
