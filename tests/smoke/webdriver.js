// The few WebDriver calls that the smoke test needs. Playwright drives only its own builds of Firefox and WebKit.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "@playwright/test";

const [WIDTH, HEIGHT] = [1440, 900];

/** The first line that a shell command prints. */
function lookUp(command, what) {
  const [found] = execFileSync("sh", ["-c", `${command} || true`], { encoding: "utf8", stdio: "pipe" }).split("\n");
  if (!found) throw new Error(`${what} is not installed; run \`scripts/setup.sh firefox webkit\``);
  return found;
}

/** For each browser, the command that starts its driver on a port, and what to ask of that driver. */
export const BROWSERS = {
  Firefox: (port) => ({
    command: [lookUp("command -v geckodriver", "geckodriver"), `--port=${port}`, "--websocket-port=0"],
    capabilities: {
      "moz:firefoxOptions": {
        binary: lookUp("command -v firefox-esr || command -v firefox", "Firefox"),
        args: ["-headless", `--width=${WIDTH}`, `--height=${HEIGHT}`],
      },
    },
  }),
  WebKit: (port) => ({
    command: [
      lookUp("command -v xvfb-run", "xvfb-run"),
      "--auto-servernum",
      `--server-args=-screen 0 ${WIDTH}x${HEIGHT}x24`,
      lookUp("command -v WebKitWebDriver", "WebKitWebDriver"),
      "--host=127.0.0.1",
      `--port=${port}`,
    ],
    capabilities: {
      "webkitgtk:browserOptions": {
        binary: lookUp("ls /usr/lib*/webkit*gtk-*/MiniBrowser /usr/lib/*/webkit*gtk-*/MiniBrowser", "MiniBrowser"),
        args: ["--automation", `--geometry=${WIDTH}x${HEIGHT}`],
      },
    },
  }),
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs in the page. WebDriver cannot look for a role and a name, so this knows the few that the test asks for. */
function byRole(role, name) {
  const tags = { button: "button", textbox: "input, textarea", group: "fieldset" }[role];
  const nameOf = (element) => {
    const label = document.getElementById(element.getAttribute("aria-labelledby")) ?? element.labels?.[0] ?? element;
    return element.getAttribute("aria-label") ?? label.textContent.trim();
  };
  const candidates = [...document.querySelectorAll(`${tags}, [role=${role}]`)];
  return candidates.find((element) => nameOf(element) === name && element.getClientRects().length > 0);
}

/** @param {keyof typeof BROWSERS} name */
export async function startBrowser(name) {
  const port = await freePort();
  const { command, capabilities } = BROWSERS[name](port);
  // A process group of its own, so that the browser and the X server end with it.
  const env = { ...process.env, GDK_BACKEND: "x11" };
  const driver = spawn(command[0], command.slice(1), { env, stdio: "ignore", detached: true });
  await once(driver, "spawn");
  const stop = () => driver.exitCode === null && driver.signalCode === null && process.kill(-driver.pid);

  async function call(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }

  let session;
  try {
    await expect(() => call("GET", "/status")).toPass({ timeout: 60_000 });
    session = `/session/${(await call("POST", "/session", { capabilities: { alwaysMatch: capabilities } })).sessionId}`;
  } catch (error) {
    stop();
    throw error;
  }

  /** The task is called in the page with `byRole`, and then the values. */
  const evaluate = (task, ...args) =>
    call("POST", `${session}/execute/sync`, { script: `return (${task})(${byRole}, ...arguments)`, args });

  async function act(target, action, body) {
    const find = () => evaluate((byRole, role, name) => byRole(role, name), ...target);
    await expect.poll(find, { message: target.join(" ") }).toBeTruthy();
    await call("POST", `${session}/element/${Object.values(await find())[0]}/${action}`, body);
  }

  return {
    evaluate,
    goto: (url) => call("POST", `${session}/url`, { url }),
    press: (name) => act(["button", name], "click", {}),
    type: (name, text) => act(["textbox", name], "value", { text }),
    quit: () => call("DELETE", session).finally(stop),
  };
}
