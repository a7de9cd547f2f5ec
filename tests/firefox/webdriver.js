// The few WebDriver calls that the smoke test needs. Playwright drives only its own build of Firefox.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "@playwright/test";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startFirefox() {
  const lookUp = "command -v firefox-esr || command -v firefox";
  const binary = execFileSync("sh", ["-c", lookUp], { encoding: "utf8" }).trim();
  const port = await freePort();
  const driver = spawn("geckodriver", [`--port=${port}`, "--websocket-port=0"], { stdio: "ignore" });
  await once(driver, "spawn");

  async function call(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.message}`);
    return value;
  }

  let session;
  try {
    await expect(() => call("GET", "/status")).toPass({ timeout: 60_000 });
    const options = { binary, args: ["-headless", "--width=1440", "--height=900"] };
    const capabilities = { alwaysMatch: { timeouts: { implicit: 30_000 }, "moz:firefoxOptions": options } };
    session = `/session/${(await call("POST", "/session", { capabilities })).sessionId}`;
  } catch (error) {
    driver.kill();
    throw error;
  }

  async function act(selector, action, body) {
    const found = await call("POST", `${session}/element`, { using: "css selector", value: selector });
    await call("POST", `${session}/element/${Object.values(found)[0]}/${action}`, body);
  }

  return {
    goto: (url) => call("POST", `${session}/url`, { url }),
    click: (selector) => act(selector, "click", {}),
    type: (selector, text) => act(selector, "value", { text }),
    evaluate: (task) => call("POST", `${session}/execute/sync`, { script: `return (${task})()`, args: [] }),
    quit: () => call("DELETE", session).finally(() => driver.kill()),
  };
}
