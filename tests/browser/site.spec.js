// The static pages around the lessons.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { SLUGS, watchErrors } from "../support/lesson.js";

const PAGES = readdirSync("dist", { recursive: true }).filter((file) => /(?<!workshop)\.html$/.test(file));
const read = (file) => readFileSync(join("dist", file), "utf8");

test.use({ serviceWorkers: "block" });

test("every link and every file that a page names exists", () => {
  const broken = PAGES.flatMap((name) => {
    const from = pathToFileURL(join("dist", name));
    const addresses = [
      ...read(name).matchAll(/<(?:a|link|img|script)\b[^>]*? (?:href|src)="(?!https?:|data:)([^"]+)"/g),
    ];
    const leadsNowhere = ([, address]) => {
      const target = new URL(address.replace(/\/(?=#|$)/, "/index.html"), from);
      const id = /^#v\d/.test(target.hash) ? "" : decodeURI(target.hash.slice(1));
      return !existsSync(target) || (id && !readFileSync(target, "utf8").includes(`id="${id}"`));
    };
    return addresses.filter(leadsNowhere).map(([, address]) => `${name}: ${address}`);
  });
  expect(PAGES.length).toBeGreaterThan(SLUGS.length * 2);
  expect(broken).toEqual([]);
});

test("the manual's first page lists all the others", () => {
  const contents = readFileSync("docs/README.md", "utf8");
  const unlisted = readdirSync("docs").filter((file) => file.endsWith(".md") && !contents.includes(`(${file})`));
  expect(unlisted).toEqual(["README.md"]);
});

test("each lesson page has its own title and description, and names its twins", () => {
  const heads = ["en", "ko"].flatMap((language) =>
    SLUGS.flatMap((slug) => {
      const html = read(`${language}/lessons/${slug}/index.html`);
      expect(html).toContain(`<html lang="${language}">`);
      for (const twin of ["en", "ko"])
        expect(html).toMatch(new RegExp(`hreflang="${twin}" href="[^"]*${twin}/lessons/${slug}/"`));
      return [/<title>(.+?)<\/title>/, /name="description" content="(.+?)"/].map((part) => html.match(part)[1]);
    }),
  );
  expect(new Set(heads).size).toBe(SLUGS.length * 4);
});

test("only a lesson whose scripts the brokers have played says that it is checked", () => {
  const checked = JSON.parse(readFileSync("lessons/checked.json", "utf8"));
  const claiming = SLUGS.filter((slug) =>
    /(Every script of this lesson is|Scripts of this lesson that are) checked against/.test(
      read(`en/lessons/${slug}/index.html`),
    ),
  );
  expect(claiming.sort()).toEqual(Object.keys(checked).sort());
});

test("the front page shows a newcomer where to start", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Start with the first" }).click();
  await expect(page.getByText(`Lesson 1 of ${SLUGS.length}`)).toBeVisible();
});

for (const [language, colorScheme, width] of [
  ["en", "light", 1440],
  ["ko", "dark", 360],
]) {
  test(`the pages in ${language} are accessible and fit ${width} px`, async ({ page }) => {
    const errors = watchErrors(page);
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const own = PAGES.filter((file) => new RegExp(`^${language}/[^/]+/index.html$`).test(file));
    expect(own.length).toBeGreaterThan(6);
    for (const file of [...own, "docs/index.html", "docs/lessons.html"]) {
      await page.goto(`${file}?q=lag`);
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), file).toBe(width);
    }
    expect(errors).toEqual([]);
  });
}

test("search finds lessons, terms and the manual, in Korean too", async ({ page }) => {
  const found = page.getByRole("main").getByRole("list");
  const results = found.getByRole("link");
  await page.goto("en/search/?q=fixTxOffsets");
  await expect(results.and(page.locator('[href*="lessons/phantom-lag"]'))).toBeVisible();
  await expect(results.and(page.locator('[href*="docs/spring"]')).first()).toBeVisible();
  await page.getByRole("searchbox").fill("<b>(nowhere");
  await expect(page.getByRole("main").getByRole("status")).toHaveText("Results: 0");
  await page.goto("ko/search/");
  await page.getByRole("searchbox").fill("리밸런");
  await expect(found.getByRole("mark").first()).toHaveText("리밸런");
});

test("the myths page gathers the lessons' myths, and the hosts' guide prints on one page", async ({ page }) => {
  await page.goto("en/myths/");
  const written = SLUGS.flatMap((slug) => readFileSync(`lessons/${slug}.md`, "utf8").match(/\[!WARNING\]/g) ?? []);
  await expect(page.getByText("Myth", { exact: true })).toHaveCount(written.length);
  for (const language of ["en", "ko"]) {
    await page.goto(`${language}/hosts/`);
    const pdf = await page.pdf({ format: "A4", margin: { top: "12mm", bottom: "12mm", left: "12mm", right: "12mm" } });
    expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(1);
  }
});
