// Find a failure: the dialog, its worker, and the table of designs.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { notices, timeline, verdicts } from "../support/locators.js";
import {
  expectScript,
  openPlayground,
  press,
  savedWork,
  scriptOf,
  withOwnWork,
  writeScript,
} from "../support/playground.js";
import { say } from "../support/words.js";

const finding = (page, property) =>
  verdicts(page)
    .getByRole("listitem")
    .and(page.locator(`[data-property="${property}"]`));
const status = (page) => page.getByRole("dialog").getByRole("status");
const choose = (page, label) => page.getByRole("combobox", { name: "Design" }).selectOption({ label });

async function expectAtFatalStep(page) {
  await expectScript(page, /the fatal step/);
  const steps = (await scriptOf(page)).split("\n").filter((line) => /^[^#]/.test(line));
  await expect(timeline(page)).toHaveValue(String(steps.findIndex((line) => /fatal step$/.test(line)) + 1));
}

test("the opening scene gets an answer, and the search loads only when asked for", async ({ page }) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await openPlayground(page);
  await expectScript(page, /consumer mail/);
  expect(asked.filter((url) => /worker-\w+\.wasm/.test(url))).toEqual([]);
  await press(page, "Find a failure");
  await expect(status(page)).toHaveText("This design can fail.");
  await expect(page.getByRole("dialog")).toContainText("The script plays shop and mail by hand");
  await expect(page.getByRole("heading", { name: "Not searched:" })).toBeVisible();
  await expect(finding(page, "nothing-lost")).toContainText("holds within these bounds");
  await expect(finding(page, "no-repeat")).toContainText("After a crash, mail applies A twice.");
  await expect(page.getByRole("dialog")).toContainText(/up to 3 records and 2 faults.*States visited: [\d,]+/);
  await expectAccessible(page);
});

test("a replay opens at its fatal step, and the user's work is kept", async ({ page }) => {
  const before = await withOwnWork(page, "./");
  await press(page, "Find a failure");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("no loop to search");
  await press(page, "Commit, then process");
  await press(finding(page, "nothing-lost"), "Replay");
  await expectAtFatalStep(page);
  await press(page, "Find a failure");
  await expect(finding(page, "nothing-lost")).toContainText("mail never applies A");
  await press(page, "Close");
  expect(await savedWork(page)).toEqual(before);
  await press(page, "Back to my work");
  await expectScript(page, "topic mine\n");
});

test("faults can be switched off, and a mend can be tried", async ({ page }) => {
  await openPlayground(page);
  await press(page, "Find a failure");
  await choose(page, "commitSync in finally, and the handler may throw");
  await expect(finding(page, "nothing-lost")).toContainText("After an exception");
  await page.getByRole("checkbox", { name: "Exception" }).uncheck();
  await expect(finding(page, "nothing-lost")).toContainText("holds");
  await choose(page, "Marker in a later transaction");
  await press(finding(page, "no-repeat"), "Try it: processed-events=same");
  await expect(finding(page, "no-repeat")).toContainText("holds");
});

test("two groups are searched side by side, and each failure is put down to its own", async ({ page }) => {
  await openPlayground(page);
  const script = readFileSync("tests/designs/commit-then-process.lab", "utf8");
  await writeScript(page, `${script}service audit topic=orders auto.offset.reset=earliest\n`);
  await timeline(page).press("End");
  await press(page, "Find a failure");
  await expect(finding(page, "nothing-lost")).toContainText("mail never applies A");
  await expect(finding(page, "no-repeat")).toContainText("audit applies A twice");
});

test("a search shows progress, and one that is cancelled or cut short is not called safe", async ({ page }) => {
  await openPlayground(page);
  await press(page, "Find a failure");
  await choose(page, "Outbox with two relays");
  await page.getByLabel("Records").selectOption("5");
  await page.getByLabel("Most faults").selectOption("4");
  await expect(page.getByRole("dialog")).toContainText(/[\d,]+ states so far/);
  await press(page, "Cancel");
  await expect(status(page)).toContainText("not finished");
  await expect(verdicts(page)).toHaveCount(0);
  await page.getByLabel("Most states").selectOption("10000");
  await expect(finding(page, "nothing-lost")).toContainText("not finished", { timeout: 30_000 });
});

test("it works in Korean from workshop.html, with no network", async ({ browser }) => {
  const page = await browser.newPage({ locale: "ko-KR", offline: true });
  await openPlayground(page, pathToFileURL(resolve("dist/workshop.html")).href);
  await press(page, "장애 찾기");
  await expect(finding(page, "no-repeat")).toContainText("A를 두 번 처리합니다");
  await press(finding(page, "no-repeat"), "재생");
  await expectScript(page, /crash mail +# 결정적 단계/);
  await page.close();
});

test("the table has the expected verdicts, and a cell opens its replay", async ({ page }) => {
  await page.goto("en/designs/");
  const [, ...rows] = readFileSync("tests/designs/verdicts.tsv", "utf8").trim().split("\n");
  const meanings = { yes: "fails", Replay: "fails", no: "holds", "holds within these bounds": "holds" };
  for (const [name, ...expected] of rows.map((row) => row.split("\t"))) {
    const design = page.getByRole("rowheader", { name: say(`design.${name}`), exact: true });
    const cells = page.getByRole("row").filter({ has: design }).getByRole("cell");
    const links = await cells.evaluateAll((all) => all.map((cell) => cell.querySelector("a")?.textContent));
    const found = links.map((text) => (text === undefined ? "-" : meanings[text]));
    expect(found, name).toEqual(expected.filter((verdict) => verdict !== "?"));
  }
  await expectAccessible(page);
  await page.getByRole("link", { name: "Can lose: yes. Marker in an earlier transaction" }).click();
  await expectAtFatalStep(page);
});

test("a mend that was only tried is told of, and one click applies it", async ({ page }) => {
  await openPlayground(page);
  const script = readFileSync("tests/designs/commit-then-process.lab", "utf8");
  await writeScript(page, script);
  await timeline(page).press("End");
  await press(page, "Find a failure");
  const offer = finding(page, "nothing-lost")
    .getByRole("button", { name: /^Try it: / })
    .first();
  const setting = (await offer.ariaSnapshot()).match(/Try it: ([^"]+)/)[1];
  await offer.click();
  await press(page, "Close");
  await expect(notices(page)).toContainText(`${setting} was only tried`);
  await press(page, "Find a failure");
  await press(page, `Apply ${setting} to the script`);
  await expect.poll(() => scriptOf(page)).toContain(setting);
  expect(await savedWork(page)).toEqual([script, await scriptOf(page)].sort());
});
