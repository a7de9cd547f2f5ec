// Which language the page, a link and a figure speak.
import { expect } from "@playwright/test";
import { article, offsetlab, pages, test } from "../support/hosts.js";
import { named, sentence, shareButton, visitBar } from "../support/locators.js";
import { CRASH, expectLive, openPlayground, press } from "../support/playground.js";

const HANGUL = /[가-힣]/;
const catalogues = (site) => site.asked.flatMap((path) => path.match(/assets\/(en|ko)-/)?.[1] ?? []);

test.describe("in a Korean browser", () => {
  test.use({ locale: "ko-KR", serviceWorkers: "block" });

  test("the page fetches only Korean, and remembers a switch", async ({ page, site }) => {
    await openPlayground(page, site.url);
    await expect(sentence(page)).toHaveText(HANGUL);
    await expect(shareButton(page)).toHaveText(HANGUL);
    await expect(page.locator("html")).toHaveAttribute("lang", "ko");
    expect(catalogues(site)).toEqual(["ko"]);
    await press(page, "English");
    await expect(shareButton(page)).toHaveText("Share");
    await page.reload();
    await expectLive(page);
    await expect(page.getByRole("button", { name: "한국어" })).toBeVisible();
    await expect(sentence(page)).not.toHaveText(HANGUL);
  });
});

test("a link opens in its language and shares it, without changing the user's own", async ({ page, site }) => {
  const link = offsetlab("link", CRASH, "--base", site.url, "--lang=ko");
  await page.goto(link);
  await expect(visitBar(page)).toHaveText(HANGUL);
  await shareButton(page).click();
  await expect(named("textbox", "Link")(page)).toHaveValue(link);
  await page.keyboard.press("Escape");
  await visitBar(page).getByRole("button").last().click();
  await expect(shareButton(page)).toHaveText("Share");
  expect(offsetlab("render", link)).toMatch(HANGUL);
});

test("a figure takes its own language, else its link's, else the article's", async ({ page, site, host }) => {
  const link = offsetlab("link", "tests/links/two-lines.lab", "--lang=ko");
  const figures = [
    '<offset-lab lang="ko">topic t</offset-lab>',
    `<offset-lab src="${link}"></offset-lab>`,
    '<div lang="ko-KR"><offset-lab>topic t</offset-lab></div>',
    `<offset-lab lang="en" src="${link}"></offset-lab>`,
    '<offset-lab lang="fr">topic t</offset-lab>',
  ];
  const post = article(`<script type="module" src="${site.url}offset-lab.js"></script>${figures.join("")}`);
  await page.goto((await host(pages({ "index.html": post }))).url);
  const isKorean = async () => {
    const sentences = await page.locator("offset-lab").evaluateAll(async (labs) => {
      await Promise.all(labs.map((lab) => lab.pause()));
      return labs.map((lab) => lab.state.sentence);
    });
    return sentences.map((sentence) => HANGUL.test(sentence));
  };
  expect(await isKorean()).toEqual([true, true, true, false, false]);
  await page
    .locator("offset-lab")
    .first()
    .evaluate((lab) => lab.setAttribute("lang", "en"));
  expect(await isKorean()).toEqual([false, true, true, false, false]);
});
