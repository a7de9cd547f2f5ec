// A paste goes to Explain my lag wherever it is put, and none of it is stored.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { offsetlab, test } from "../support/hosts.js";
import { command, mistake } from "../support/locators.js";
import { drop, expectScript, loadedEditor, paste, press, savedWork, withOwnWork } from "../support/playground.js";

const SECRET = "example-password";
const CONFIGURATION = `group.id=billing\nsasl.password=${SECRET}\n`;
const TABLE = readFileSync("tests/pastes/01-describe-lag-one.txt", "utf8");
const explain = (page) => page.getByRole("dialog", { name: "Explain my lag" });

/** Leaving the page is when it last writes. */
async function expectNowhere(page, text) {
  const kept = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage, history.state, location.href]));
  expect(await kept()).not.toContain(text);
  await page.reload();
  expect(await kept()).not.toContain(text);
}

for (const [name, text] of [
  ["client.conf", CONFIGURATION],
  [".env", `KAFKA_PASSWORD=${SECRET}\n`],
  ["lag.txt", `${TABLE}\n${SECRET}`],
  ["looks-like.lab", CONFIGURATION],
]) {
  test(`${name} is explained when it is dropped`, async ({ page }) => {
    await withOwnWork(page, "./");
    await drop(page.getByRole("main"), { [name]: [...Buffer.from(text)] });
    await expect(explain(page)).toContainText(name);
    await expectNowhere(page, SECRET);
    await expectScript(page, "topic mine\n");
  });
}

for (const [place, find] of Object.entries({ editor: loadedEditor, "command box": command })) {
  test(`a configuration that is pasted into the ${place} is explained`, async ({ page }) => {
    await withOwnWork(page, "./");
    await paste(await find(page), CONFIGURATION);
    await expect(explain(page).getByRole("textbox").first()).toHaveValue(new RegExp(SECRET));
    await expectScript(page, "topic mine\n");
    await expectNowhere(page, SECRET);
  });
}

test("a setting that is typed into the script is neither saved nor shared", async ({ page }) => {
  await withOwnWork(page, "./");
  await page.keyboard.type(`sasl.password=${SECRET}\nqueue Q`);
  await expect(mistake(page)).toContainText("not saved");
  await expect.poll(() => savedWork(page)).toEqual(["topic mine\n\nqueue Q"]);
  await press(page, "Share");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  // It would refuse a script with that line.
  expect(offsetlab("link", link)).toContain("#v1");
  await expectNowhere(page, "sasl");
});

test("a setting among the lines of a script file stays out of the history", async ({ page }) => {
  await withOwnWork(page, "./");
  const script = `topic t\nqueue Q\npassword=${SECRET}\n`;
  await drop(page.getByRole("main"), { "a.lab": [...Buffer.from(script)] });
  await expectScript(page, script);
  await expectNowhere(page, SECRET);
});
