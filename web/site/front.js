// Works the front page. It is inline there, and needs no wasm.
import { BakedPlayer } from "../baked/player.js";
import { wantsPlayground } from "../page/wanted.js";
import { prepareForLater, wireMasthead } from "./masthead.js";

// index.html has the playground too.
const isIndex = document.getElementById("front") !== null;

function wireQuestion() {
  const figure = /** @type {HTMLElement} */ (document.querySelector(".front .olb"));
  const player = new BakedPlayer(figure);
  // The figure's own options are hidden, and those beside it stand for them.
  const [own, options] = ["[data-verdict]", ".front .option"].map((part) => [
    .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(part)),
  ]);
  for (const [index, option] of options.entries()) {
    option.addEventListener("click", () => {
      for (const other of options) other.ariaPressed = String(other === option);
      player.go(0);
      own[index].click();
      figure.scrollIntoView({ block: "nearest" });
    });
  }
}

if (!isIndex || !wantsPlayground()) {
  wireMasthead();
  wireQuestion();
  if (isIndex) addEventListener("hashchange", () => wantsPlayground() && location.reload());
  addEventListener("load", prepareForLater);
}
