// <offset-lab> in other people's pages. The site is on a second origin, which gives wasm the wrong MIME type.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { expectAccessible } from "../support/access.js";
import { HOSTILE_CSS } from "../support/figures.js";
import { article, files, offsetlab, pages, strictPolicy, test } from "../support/hosts.js";
import { cells, command, mistake, notices, picture } from "../support/locators.js";
import { layPanic } from "../support/panic.js";
import { CRASH, crash, loadedEditor, press } from "../support/playground.js";

const SHORT = "topic orders\nproduce orders A B C";
const FAR = '<div style="height: 4000px"></div>';
const HOSTILE = `${HOSTILE_CSS} [class] { display: none !important }`;

const loader = (site) => `<script type="module" src="${site.url}offset-lab.js"></script>`;
const stepOf = (figure) => figure.evaluate((lab) => lab.state?.step);
const playing = (figure) => figure.evaluate((lab) => lab.state?.playing);
const wasmDownloads = (site) => site.asked.filter((path) => path.endsWith(".wasm"));
const measured = (figure) => expect(figure.locator('[style*="--room"]')).toBeAttached();

const postTest = test.extend({
  /** `post(html)` opens an article with the loader in it, and gives its figures. */
  post: async ({ page, host, site }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(async (html, others = {}, headers = {}) => {
      await page.goto((await host(pages({ "index.html": article(loader(site) + html), ...others }, headers))).url);
      return page.locator("offset-lab");
    });
    expect(errors).toEqual([]);
  },
});

test("the loader is under 5 kB gzip", () => {
  expect(gzipSync(readFileSync("dist/offset-lab.js")).length).toBeLessThan(5000);
});

postTest(
  "ten figures under hostile CSS and a strict policy share one download and nothing else",
  async ({ page, site, post }) => {
    await page.addInitScript(() => {
      window.touched = [];
      addEventListener("securitypolicyviolation", (event) =>
        window.touched.push(`${event.violatedDirective} ${event.blockedURI}`),
      );
      for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches", "history"]) {
        Object.defineProperty(window, name, { get: () => window.touched.push(name) });
      }
    });
    const html = Array.from(
      { length: 10 },
      (_, n) => `<offset-lab>topic t\nproduce t v${n}\nproduce t last</offset-lab>`,
    );
    const policy = { "content-security-policy": `${strictPolicy(site.url)}; style-src 'self'; img-src 'self'` };
    const figures = await post(
      `<link rel="stylesheet" href="post.css">${html.join("")}`,
      { "post.css": HOSTILE },
      policy,
    );
    const address = page.url();
    for (const [n, figure] of (await figures.all()).entries()) {
      await figure.scrollIntoViewIfNeeded();
      await expect(figure.getByText(`v${n}`, { exact: true })).toBeVisible();
    }
    expect(await page.evaluate(() => document.activeElement.tagName)).toBe("BODY");
    await press(figures.nth(3), "Back");
    expect(await figures.evaluateAll((labs) => labs.map((lab) => lab.state.step))).toEqual([
      3, 3, 3, 2, 3, 3, 3, 3, 3, 3,
    ]);
    expect(wasmDownloads(site)).toEqual([expect.stringMatching(/\/figure-\w+\.wasm$/)]);
    expect(await page.evaluate(() => [window.touched, document.cookie, location.href])).toEqual([[], "", address]);
  },
);

postTest("no CSS leaks in or out", async ({ page, post }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const html = `<offset-lab style="position: fixed; inset: 0 auto auto 0; width: 600px; background: white">${crash}</offset-lab>`;
  const looks = [];
  for (const style of ["", HOSTILE]) {
    const figure = await post(`<style>${style}</style>${html}`);
    await measured(figure);
    looks.push(await figure.screenshot());
  }
  expect(looks[0].equals(looks[1])).toBe(true);
  expect(await page.evaluate(() => [document.styleSheets.length, document.adoptedStyleSheets.length])).toEqual([1, 0]);
});

postTest(
  "nothing more is fetched until a figure nears the screen, and it plays only on the screen",
  async ({ page, site, post }) => {
    const figure = await post(`${FAR}<offset-lab autoplay>${crash}</offset-lab>`);
    await page.evaluate(() => customElements.whenDefined("offset-lab").then(() => new Promise(requestAnimationFrame)));
    await page.waitForLoadState("networkidle");
    expect(site.asked).toEqual(["/some/path/offset-lab.js"]);
    await figure.scrollIntoViewIfNeeded();
    await expect.poll(() => playing(figure)).toBe(true);
    await page.evaluate(() => scrollTo(0, 0));
    await expect.poll(() => playing(figure)).toBe(false);
    expect(await stepOf(figure)).toBeLessThan(19);
    await figure.scrollIntoViewIfNeeded();
    await expect.poll(() => playing(figure)).toBe(true);
  },
);

postTest("autoplay yields to reduced motion", async ({ page, post }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const figure = await post(`<offset-lab autoplay>${crash}</offset-lab>`);
  await measured(figure);
  expect(await figure.evaluate((lab) => lab.state)).toMatchObject({ step: 1, playing: false });
});

postTest("removal frees a figure, and one that is put back resumes", async ({ page, post }) => {
  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...values) => {
      const result = await instantiate(...values);
      window.memory ??= result.instance.exports.memory;
      return result;
    };
  });
  const figure = await post(`<offset-lab controls="full">${crash}</offset-lab>`);
  await figure.evaluate(async (lab) => {
    await lab.go(7);
    const parent = lab.parentNode;
    lab.remove();
    await new Promise(setTimeout);
    parent.append(lab);
  });
  await expect.poll(() => stepOf(figure)).toBe(7);

  const churn = () =>
    page.evaluate(
      async (script) => {
        window.gone = [];
        for (let round = 0; round < 30; round++) {
          const lab = document.body.appendChild(document.createElement("offset-lab"));
          await lab.load(script);
          await new Promise(requestAnimationFrame);
          lab.remove();
          window.gone.push(new WeakRef(lab));
        }
        return window.memory.buffer.byteLength;
      },
      `topic t\n${"produce t A B C D\n".repeat(200)}`,
    );
  const settled = await churn();
  expect(await churn()).toBeLessThan(settled * 1.2);
  await expect
    .poll(() => page.requestGC().then(() => page.evaluate(() => window.gone.filter((lab) => lab.deref()).length)))
    .toBeLessThan(3);
});

postTest("the article drives a figure and hears from it", async ({ page, post }) => {
  const figure = await post(`${FAR}<offset-lab step="1">${SHORT}</offset-lab>`);
  const story = await figure.evaluate(async (lab) => {
    await customElements.whenDefined("offset-lab");
    const heard = [];
    for (const type of ["ready", "change"]) {
      document.addEventListener(`offsetlab-${type}`, ({ detail }) =>
        heard.push(`${type} ${detail.step}/${detail.steps}`),
      );
    }
    const acts = [() => lab.ask("end orders/0"), () => lab.next(), () => lab.run("produce orders D"), () => lab.back()];
    for (const act of [...acts, () => lab.run("prodcue orders E"), () => lab.go(-1), () => lab.ask("end nothing/0")]) {
      const outcome = await act().catch((error) => `${error.name}: ${error.message}`);
      await new Promise(setTimeout);
      if (outcome) heard.push(outcome);
    }
    return heard;
  });
  const refusals = [/^Error: .*produce/, /^RangeError/, /^Error: .*nothing/].map((text) => expect.stringMatching(text));
  expect(story).toEqual(["ready 1/2", "0", "change 2/2", "change 3/3", "change 2/3", ...refusals]);
  expect(await figure.evaluate((lab) => lab.script)).toBe(`${SHORT}\nproduce orders D\n`);
  expect(await page.evaluate(() => scrollY)).toBe(0);
});

postTest("attributes choose the script, the step, the theme and the controls, at any time", async ({ post }) => {
  const figure = await post('<offset-lab src="crash.lab" step="5" theme="dark" controls="figure"></offset-lab>', {
    "crash.lab": crash,
  });
  const set = (name, value) => figure.evaluate((lab, pair) => lab.setAttribute(...pair), [name, value]);
  await expect.poll(() => stepOf(figure)).toBe(5);
  await expect(figure.locator("button:visible")).toHaveText(["Show the picture as tables"]);
  await expect(picture(figure)).toHaveCSS("color-scheme", "dark");
  await set("controls", "player");
  await expect(figure.getByRole("button", { name: "Play" })).toBeVisible();
  await expect(command(figure)).toHaveCount(0);
  await set("controls", "full");
  await expect(command(figure)).toBeVisible();
  await set("step", "2");
  await expect.poll(() => stepOf(figure)).toBe(2);
  await set("src", offsetlab("link", "tests/links/two-lines.lab"));
  await expect.poll(() => figure.evaluate((lab) => lab.script)).toBe(SHORT);
});

postTest("a script survives a blog editor's markup, and follows changes", async ({ post }) => {
  const figure = await post(
    '<offset-lab><p>topic&nbsp;orders</p>\n   produce orders "&lt;b>"<br>produce orders B</offset-lab>',
  );
  await expect.poll(() => figure.evaluate((lab) => lab.ask?.("log orders/0"))).toBe("0:<b> 1:B");
  await figure.evaluate((lab) => lab.replaceChildren("queue Q"));
  await expect(figure.getByRole("heading", { name: "Q" })).toBeVisible();
});

postTest("each kind of trouble is shown and announced", async ({ page, post }) => {
  await page.addInitScript(() =>
    addEventListener("offsetlab-error", (event) => (event.target.heard = event.detail.message)),
  );
  const troubles = {
    'src="missing.lab">': "HTTP 404",
    [`src="${offsetlab("link", CRASH).slice(0, -9)}">`]: "cut off",
    ">topic t\nprodcue t": "prodcue",
  };
  const figures = await post(
    Object.keys(troubles)
      .map((html) => `<offset-lab ${html}</offset-lab>`)
      .join(""),
  );
  for (const [index, problem] of Object.values(troubles).entries()) {
    const figure = figures.nth(index);
    await figure.scrollIntoViewIfNeeded();
    await expect(notices(figure).or(mistake(figure)).getByText(problem)).toBeInViewport({ ratio: 1 });
    expect(await figure.evaluate((lab) => lab.heard)).toContain(problem);
  }
});

test("without its wasm a figure shows its script, and tries again when asked", async ({ page, host }) => {
  let broken = true;
  const site = await host((path) => !(broken && path.endsWith(".wasm")) && files("dist")(path));
  await page.goto(
    (await host(pages({ "index.html": article(`${loader(site)}<offset-lab>${SHORT}</offset-lab>`) }))).url,
  );
  await expect(page.getByText("Offset Lab could not be loaded")).toBeVisible();
  expect(await page.locator("offset-lab").innerText()).toContain("produce orders A B C");
  broken = false;
  expect(await page.locator("offset-lab").evaluate((lab) => lab.ask("end orders/0"))).toBe("3");
});

postTest("the page keeps its keys, and does not hear what is typed into a figure", async ({ page, post }) => {
  const figure = await post(`<offset-lab controls="full" step="1">${SHORT}</offset-lab>${FAR}`);
  await measured(figure);
  await page.evaluate(() => {
    window.keys = [];
    addEventListener("keydown", (event) => window.keys.push(event.defaultPrevented ? "taken" : event.key));
  });
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await command(figure).pressSequentially("show");
  expect(await page.evaluate(() => window.keys)).toEqual(["ArrowRight", " "]);
  expect(await stepOf(figure)).toBe(1);
});

for (const [width, colorScheme] of [
  [320, "dark"],
  [720, "light"],
]) {
  postTest(`a figure fits a column of ${width} px and keeps its height`, async ({ page, post }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const script = readFileSync("tests/links/forty-lines.lab", "utf8");
    const html = ["player", "full"].map(
      (controls) => `<offset-lab style="width: ${width}px" controls="${controls}">${script}</offset-lab>`,
    );
    for (const figure of await (await post(html.join(""))).all()) {
      await figure.scrollIntoViewIfNeeded();
      await measured(figure);
      const sizes = await figure.evaluate(async (lab) => {
        const sizes = new Set();
        for (const step of [0, 10, 22, 39]) {
          await lab.go(step);
          await new Promise(requestAnimationFrame);
          const parts = [...lab.shadowRoot.querySelectorAll("[role=group], button, input, p")];
          const spill = parts.filter((part) => part.getBoundingClientRect().right > lab.getBoundingClientRect().right);
          sizes.add(
            `${lab.offsetHeight} px tall, ${spill.length} outside ${spill.map((part) => part.ariaLabel ?? part.textContent)}`,
          );
        }
        return [...sizes];
      });
      expect(sizes).toEqual([expect.stringContaining(", 0 outside")]);
    }
    await expectAccessible(page);
  });
}

postTest("with full controls, every part of a figure works under a strict policy", async ({ page, site, post }) => {
  await page.addInitScript(() => {
    window.violations = [];
    addEventListener("securitypolicyviolation", (event) => window.violations.push(event.violatedDirective));
  });
  const policy = { "content-security-policy": `${strictPolicy(site.url)}; img-src 'self'` };
  const figure = await post(
    `<offset-lab controls="full">${readFileSync("scenes/tour.lab", "utf8")}</offset-lab>`,
    {},
    policy,
  );
  await (await loadedEditor(figure)).press("ControlOrMeta+End");
  await page.keyboard.type("pol");
  await expect(figure.getByRole("option", { name: "poll" })).toBeVisible();
  await expect(mistake(figure)).toContainText("pol");
  await page.keyboard.press("ControlOrMeta+z");
  await figure.getByRole("group", { name: /^Picture of orders/ }).press("Enter");
  await cells(figure).first().click();
  for (const name of ["Events", "Ledger", "Tools", "dump-log", "+ Add", "+ Consumer", "Do it", "Back", "Sequence"])
    await press(figure, name);
  await figure.getByRole("button", { name: "Show the picture as tables" }).press("Enter");
  for (const line of ["help", "show end orders/0", "nonsense", "crash mail"]) {
    await command(figure).fill(line);
    await command(figure).press("Enter");
  }
  await expect(notices(figure)).toContainText("new branch");
  expect(await page.evaluate(() => window.violations)).toEqual([]);
});

test("a figure that panics shows the message and announces it", async ({ page, site, host }) => {
  await page.addInitScript(layPanic);
  await page.goto(
    (await host(pages({ "index.html": article(`${loader(site)}<offset-lab>${SHORT}</offset-lab>`) }))).url,
  );
  const heard = await page.locator("offset-lab").evaluate(async (lab) => {
    await lab.pause();
    window.isBroken = true;
    lab.run("queue Q");
    return new Promise((resolve) => lab.addEventListener("offsetlab-error", ({ detail }) => resolve(detail.message)));
  });
  expect(heard).toContain("the test broke this");
  await expect(page.getByRole("alert")).toContainText(/panicked at .*the test broke this/s);
});
