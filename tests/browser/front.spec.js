// The front page, and when index.html is the playground instead.
import { expect } from "@playwright/test";
import { offsetlab, test } from "../support/hosts.js";
import { watchErrors } from "../support/lesson.js";
import { command } from "../support/locators.js";
import { CRASH, crash, expectLive, expectScript, withOwnWork } from "../support/playground.js";

test.use({ serviceWorkers: "block" });

const question = (page) => page.getByRole("group", { name: /which mail goes out next/ });
const sections = (page) => page.getByRole("navigation", { name: "Site", exact: true });

test("a newcomer predicts, and the answer plays, with no file but the page", async ({ page }) => {
  const errors = watchErrors(page);
  await page.route(/assets\//, (route) => route.fulfill({ status: 204 }));
  await page.goto("./");
  await expect(command(page)).toHaveCount(0);
  const figure = page.getByRole("figure");
  await expect(figure.getByText("B is mailed twice")).toBeHidden();
  await question(page).getByRole("button", { name: "b C, because B is done" }).click();
  await expect(figure.getByRole("listitem")).toContainText(/B is mailed twice.*Not quite.*B, a second time/);
  await question(page).getByRole("button", { name: "a B, a second time" }).click();
  await expect(figure.getByRole("listitem")).toContainText(/B is mailed twice.*right/i);
  expect(errors).toEqual([]);
});

test("the first screen has at most 20 controls, and on a phone the options", async ({ page }) => {
  for (const [width, height] of [
    [1920, 1200],
    [1280, 720],
    [390, 844],
  ]) {
    await page.setViewportSize({ width, height });
    await page.goto("./");
    await expect(question(page)).toBeInViewport({ ratio: 1 });
    const controls = page.locator("a[href], button, input").filter({ visible: true });
    const tops = await controls.evaluateAll((all) => all.map((control) => control.getBoundingClientRect().top));
    expect(tops.filter((top) => top >= 0 && top < height).length).toBeLessThanOrEqual(20);
  }
});

test("the four ways lead on, and Back returns from the playground", async ({ page }) => {
  await page.goto("./");
  for (const [name, path] of [
    ["Learn it", /lessons\/$/],
    ["Put it in your post", /first-figure\/$/],
    ["Teach it", /hosts\/$/],
  ]) {
    await page.getByRole("link", { name }).click();
    await expect(page).toHaveURL(path);
    await page.goBack();
  }
  await page.getByRole("link", { name: "Debug it" }).click();
  await expect(page.getByRole("dialog", { name: "Explain my lag" })).toBeVisible();
  await page.goBack();
  await expect(question(page)).toBeVisible();
});

test("the playground has the site's navigation", async ({ page }) => {
  await page.goto("./");
  const names = await sections(page).locator("a").allTextContents();
  await sections(page).getByRole("link", { name: "Playground" }).click();
  await expectLive(page);
  await expect(sections(page).locator("a")).toHaveText(names);
  await page.getByRole("link", { name: "Start with the first" }).click();
  await expect(page.getByText("Lesson 1 of")).toBeVisible();
});

test("a link opens the playground from the front page, and so does saved work", async ({ page, site }) => {
  await page.goto(site.url);
  await page.goto(offsetlab("link", CRASH, "--base", site.url));
  await expectScript(page, crash);
  await page.goto("about:blank");
  await withOwnWork(page, site.url);
  const other = await page.context().newPage();
  await other.goto(site.url);
  await expectScript(other, "topic mine\n");
  await other.getByRole("link", { name: "Offset Lab" }).click();
  await expect(question(other)).toBeVisible();
});

test("the Korean front page leads to a Korean playground", async ({ page }) => {
  await page.goto("ko/");
  await page.getByRole("link", { name: "플레이그라운드" }).click();
  await expect(page.getByRole("button", { name: "공유" })).toBeVisible();
});

test("a Korean browser gets the Korean front page, and English once it has chosen that", async ({ browser, site }) => {
  const page = await browser.newPage({ locale: "ko-KR", serviceWorkers: "block" });
  await page.goto(site.url);
  await expect(page).toHaveURL(`${site.url}ko/`);
  await page.getByRole("link", { name: "English" }).click();
  await expect(page).toHaveURL(`${site.url}en/`);
  await page.goto(site.url);
  await expect(question(page)).toBeVisible();
  await page.close();
});

test("without JavaScript it has the question, its picture and the answer", async ({ browser, site }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(site.url);
  await expect(page.getByRole("img")).toHaveCount(1);
  await page.getByRole("figure").locator("summary").click();
  await expect(page.getByText("B is mailed twice")).toBeVisible();
  await page.close();
});
