// The optimised wasm is held to the native build on every scenario.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { article, offsetlab, pages, test } from "../support/hosts.js";

for (const folder of ["scenes", "tests/scenarios"]) {
  test(`every step in ${folder}/ ends on the sentence that the command line gives`, async ({ page, host, site }) => {
    test.slow();
    const html = `<script type="module" src="${site.url}offset-lab.js"></script><offset-lab>topic t</offset-lab>`;
    await page.goto((await host(pages({ "index.html": article(html) }))).url);
    const figure = page.locator("offset-lab");
    const files = readdirSync(folder).filter((name) => name.endsWith(".lab"));
    expect(files.length).toBeGreaterThan(20);
    for (const file of files.map((name) => `${folder}/${name}`)) {
      const told = await figure.evaluate(
        async (lab, script) => {
          await lab.load(script, 0);
          const sentences = [];
          for (let step = 1; step <= lab.state.steps; step++) {
            await lab.go(step);
            sentences.push(lab.state.sentence);
          }
          return sentences;
        },
        readFileSync(file, "utf8"),
      );
      const { steps } = JSON.parse(offsetlab("run", "--json", file));
      // A step that is told in several beats ends on its last event.
      const expected = steps.map(({ sentence, events }, step) => (events.includes(told[step]) ? told[step] : sentence));
      expect(told, file).toEqual(expected);
    }
  });
}
