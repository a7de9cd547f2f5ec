// Links and script files, and the saved work that they must leave alone.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { offsetlab, test } from "../support/hosts.js";
import { command, mistake, notices, timeline } from "../support/locators.js";
import {
  CRASH,
  crash,
  download,
  drop,
  expectScript,
  paste,
  press,
  savedWork,
  scan,
  scriptOf,
  type,
  upload,
  withOwnWork,
  writeScript,
} from "../support/playground.js";

const linkTo = (site, ...options) => offsetlab("link", CRASH, "--base", site.url, ...options);

test("every golden link opens", async ({ page, site }) => {
  for (const row of readFileSync("tests/links/links.tsv", "utf8").trim().split("\n").slice(1)) {
    const [file, step, , link] = row.split("\t");
    await page.goto(site.url + new URL(link).hash);
    await expectScript(page, readFileSync(`tests/links/${file}`, "utf8"));
    await expect(timeline(page)).toHaveValue(step.split("-")[0]);
  }
});

test("Share gives the link that the CLI prints, as text and as a QR code", async ({ page, site, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(linkTo(site, "--step=4"));
  await expectScript(page, crash);
  await page.keyboard.press("ArrowRight");
  await press(page, "Share");
  await press(page, "Copy");
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(linkTo(site, "--step=5"));
  expect(await scan(page)).toBe(linkTo(site, "--step=5"));

  await page.getByLabel("Site address").fill("https://example.org/lab");
  const hosted = linkTo({ url: "https://example.org/lab/" }, "--step=5");
  await expect(page.getByLabel("Link", { exact: true })).toHaveValue(hosted);
});

test("the edits to a link are saved beside the user's work", async ({ page, site }) => {
  const saved = await withOwnWork(page, site.url);
  await page.goto("about:blank");
  await page.goto(linkTo(site));
  await expectScript(page, crash);
  await type(page, "topic theirs");
  await expect.poll(() => page.evaluate(() => history.state?.visit.script)).toContain("theirs");
  await page.reload();
  await expectScript(page, `${crash}topic theirs\n`);
  expect(await savedWork(page)).toEqual([...saved, `${crash}topic theirs\n`].sort());

  await press(page, "Back to my work");
  await expectScript(page, "topic mine\n");
  await expect(page.getByRole("button", { name: "Undo" })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(() => scriptOf(page)).not.toMatch(/theirs/);
  await page.goBack();
  await expectScript(page, `${crash}topic theirs\n`);
});

test("a link that is kept stands beside the user's work", async ({ page, site }) => {
  const saved = await withOwnWork(page, site.url);
  await page.goto(linkTo(site));
  await press(page, "Keep as my work");
  expect(page.url()).toBe(site.url);
  await page.reload();
  await expectScript(page, crash);
  expect(await savedWork(page)).toEqual([...saved, crash].sort());
});

test("a bad link says what is wrong and shows the user's work", async ({ page, site }) => {
  const saved = await withOwnWork(page, site.url);
  const link = linkTo(site);
  const bad = {
    "cut off": link.slice(0, -30),
    damaged: link.replace(".en.", ".en.1"),
    newer: link.replace("#v1", "#v7"),
  };
  for (const [problem, url] of Object.entries(bad)) {
    await page.goto("about:blank");
    await page.goto(url);
    await expect(notices(page)).toContainText(problem);
    await expectScript(page, "topic mine\n");
    expect(await savedWork(page)).toEqual(saved);
  }
});

test("a link to another site opens when it is pasted", async ({ page, site }) => {
  const saved = await withOwnWork(page, site.url);
  await paste(command(page), linkTo({ url: "https://example.org/" }));
  await expectScript(page, crash);
  expect(await savedWork(page)).toEqual(saved);
});

test("a script is opened and downloaded unchanged", async ({ page, site }) => {
  const saved = await withOwnWork(page, site.url);
  await press(page, "Share");
  await upload(page, "Open…", CRASH);
  await expect(page.getByText("You opened crash.lab.")).toBeVisible();
  await press(page, "Share");
  expect(await download(page, "Download")).toEqual({ name: "scenario.lab", content: Buffer.from(crash) });
  expect(await savedWork(page)).toEqual(saved);
});

test("a dropped file opens, or says why it cannot", async ({ page, site }) => {
  const saved = await withOwnWork(page, site.url);
  const refused = [
    [
      { "a.lab": [...Buffer.from("# caf\xe9\ntopic caf\xe9", "latin1")] },
      "a.lab is not UTF-8 text (line 2, column 10)",
    ],
    [{ "a.lab": 20_000_001 }, "a.lab is larger than 20 MB"],
    [{ "a.lab": [35], "b.lab": [35] }, "one file at a time"],
  ];
  for (const [files, problem] of refused) {
    await drop(page.getByRole("main"), files);
    await expect(notices(page)).toContainText(problem);
    await expectScript(page, "topic mine\n");
  }
  await drop(page.getByRole("main"), {
    "<b>.lab": [...Buffer.from("\ufefftopic 주문\r\nprodcue 주문 A\r\n", "utf16le")],
  });
  await expect(page.getByText("You opened <b>.lab.")).toBeVisible();
  await expectScript(page, "topic 주문\nprodcue 주문 A\n");
  await expect(mistake(page)).toContainText("produce");
  expect(await savedWork(page)).toEqual(saved);
});

test("a link opens where storage is blocked, and the way back still works", async ({ page, site }) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => null.blocked }));
  await page.goto(`${site.url}#play`);
  await writeScript(page, "topic mine\n");
  await expect(page.getByRole("heading", { name: "mine" })).toBeVisible();
  await page.goto(linkTo(site));
  await expectScript(page, crash);
  await press(page, "Back to my work");
  await expectScript(page, "topic mine\n");
});
