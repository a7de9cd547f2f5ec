import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { article, offsetlab, pages, strictPolicy, test } from "../support/hosts.js";
import { CRASH, crash } from "../support/playground.js";
import { startFirefox } from "./webdriver.js";

const ENTER = "\ue007";

const firefoxTest = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  gecko: async ({}, use) => {
    const firefox = await startFirefox();
    await use(firefox);
    await firefox.quit();
  },
});

firefoxTest(
  "the playground, the offline site, the workshop file and the element work in Firefox",
  async ({ gecko, site, host }) => {
    test.slow();
    const seen = (task) => expect.poll(() => gecko.evaluate(task));
    const script = () => document.querySelector(".sheet textarea")?.value;

    async function openActAndShare(base) {
      await gecko.goto("about:blank");
      await gecko.goto(offsetlab("link", CRASH, "--base", base));
      await seen(script).toBe(crash);
      await gecko.type(".prompt input", `topic gecko${ENTER}`);
      await seen(() => document.querySelector(".sentence").textContent).toContain("gecko");
      await gecko.click("#share");
      await seen(() => document.querySelector("dialog.share input")?.value).toContain("#v1.en.20.");
      const link = await gecko.evaluate(() => document.querySelector("dialog.share input").value);
      expect(offsetlab("run", link)).toContain("topic gecko");
    }

    await openActAndShare(site.url);
    await seen(() => navigator.serviceWorker.controller?.state).toBe("activated");

    const post = article(
      `<script type="module" src="${site.url}offset-lab.js"></script><offset-lab step="3">${crash}</offset-lab>`,
    );
    await gecko.goto(
      (await host(pages({ "index.html": post }, { "content-security-policy": strictPolicy(site.url) }))).url,
    );
    await seen(() => {
      const cells = [...document.querySelector("offset-lab").shadowRoot.querySelectorAll(".cell")];
      const placed = cells.sort((a, b) => b.getBoundingClientRect().x - a.getBoundingClientRect().x);
      return placed.map((cell) => `${cell.textContent} ${getComputedStyle(cell.querySelector("text")).fontSize}`);
    }).toEqual(["C 17px", "B 17px", "A 17px"]);

    site.stop();
    await openActAndShare(site.url);
    await openActAndShare(pathToFileURL("dist/workshop.html").href);
  },
);
