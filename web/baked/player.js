// Steps, plays and animates a baked figure, whose markup comes from src/export/baked.rs.
// That file copies this one into every figure, less its comment lines, so it imports nothing and stays ASCII.

/**
 * From this stop on, a sprite is shown or not, and stands at x, y with a stretch. It may come from another such pose.
 * @typedef {[stop: number, isShown: number, delay: number, ...poses: number[]]} Move
 */

const MOVE_MILLIS = 400;

/** @param {number[]} pose */
const transform = ([x, y, stretch]) => `translate(${x}px,${y}px) scale(${stretch},1)`;

export class BakedPlayer {
  #figure;
  #stops;
  #sprites;
  #slider;
  #current = 0;
  #hasAnswered = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.#figure = figure;
    this.#stops = [...figure.querySelectorAll("li")];
    this.#slider = /** @type {HTMLInputElement} */ (this.#find("input"));
    this.#sprites = [.../** @type {NodeListOf<SVGElement>} */ (figure.querySelectorAll("[data-moves]"))].map(
      (element) => {
        const moves = `${element.dataset.moves}`.split(",").map((move) => move.split(" ").map(Number));
        return { element, moves: /** @type {Move[]} */ (moves) };
      },
    );
    this.#find(".olb-steps").append(...this.#stops);
    figure.querySelector("details")?.remove();
    figure.classList.add("olb-playing");
    this.#find(".olb-back").addEventListener("click", () => this.go(this.#current - 1));
    this.#find(".olb-next").addEventListener("click", () => this.go(this.#current + 1));
    this.#find(".olb-play").addEventListener("click", () => (this.#timer ? this.pause() : this.play()));
    this.#slider.addEventListener("input", () => this.go(this.#slider.valueAsNumber));
    figure.addEventListener("keydown", (event) => this.#takeKey(event));
    for (const option of figure.querySelectorAll("[data-verdict]"))
      option.addEventListener("click", () => this.#answer(option));
    this.#show(Number(figure.dataset.opening), false);
  }

  /** @param {string} selector */
  #find(selector) {
    return /** @type {HTMLElement} */ (this.#figure.querySelector(selector));
  }

  get last() {
    return this.#stops.length - 1;
  }

  /** @param {number} stop */
  go(stop) {
    this.pause();
    if (stop >= 0 && stop <= this.last) this.#moveTo(stop);
  }

  /** Of the script. */
  get step() {
    return Number.parseInt(`${this.#stops[this.#current].dataset.step}`, 10);
  }

  /** @param {number} step of the script. If the figure does not stop there, it goes to the next stop */
  goToStep(step) {
    const stop = this.#stops.findIndex(({ dataset }) => Number(dataset.step) >= step);
    this.#show(stop < 0 ? this.last : stop, false);
  }

  /** @param {number} [millis] how long each stop stays, by default as long as it takes to read */
  play(millis) {
    this.pause();
    this.#swapLabel();
    this.#playFrom(this.#current === this.last ? 0 : this.#current + 1, millis);
  }

  pause() {
    if (this.#timer) this.#swapLabel();
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #swapLabel() {
    const button = this.#find(".olb-play");
    [button.textContent, button.dataset.other] = [`${button.dataset.other}`, `${button.textContent}`];
  }

  /** @type {(stop: number, millis: number | undefined) => void} */
  #playFrom(stop, millis) {
    this.#moveTo(stop);
    const item = this.#stops[stop];
    this.#timer = setTimeout(() => this.#playFrom(stop + 1, millis), millis ?? Number(item.dataset.millis));
    if (stop === this.last || (item.querySelector(".olb-question") && !this.#hasAnswered)) this.pause();
  }

  /** @param {Element} chosen */
  #answer(chosen) {
    this.#hasAnswered = true;
    for (const option of this.#figure.querySelectorAll("[data-verdict]"))
      option.ariaPressed = String(option === chosen);
    this.#find(".olb-verdict").textContent = chosen.getAttribute("data-verdict");
    // The options are about to be hidden, and would take the focus with them.
    this.#find(".olb-play").focus({ preventScroll: true });
    this.play();
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.metaKey || event.ctrlKey) return;
    // The page may turn its own pages on these keys, as mdBook does.
    event.stopPropagation();
    if (event.target === this.#slider) return;
    event.preventDefault();
    if (this.#stops[this.#current].matches(":focus-within")) this.#find(".olb-next").focus({ preventScroll: true });
    this.go(this.#current + by);
  }

  /** @param {number} stop */
  #moveTo(stop) {
    this.#show(stop, stop === this.#current + 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    const spoken = this.#stops[stop].querySelectorAll("p:not(.olb-why)");
    this.#find(".olb-spoken").textContent = [...spoken].map((part) => part.textContent).join(" ");
  }

  /** @type {(stop: number, isAnimated: boolean) => void} */
  #show(stop, isAnimated) {
    this.#current = this.#slider.valueAsNumber = stop;
    const item = this.#stops[stop];
    for (const other of this.#stops) other.ariaCurrent = other === item ? "step" : null;
    this.#find(".olb-count").textContent = this.#slider.ariaValueText = `${stop + 1} / ${this.last + 1}`;
    this.#find(".olb-picture").ariaLabel = `${item.dataset.picture}`;
    this.#find(".olb-back").ariaDisabled = String(stop === 0);
    this.#find(".olb-next").ariaDisabled = String(stop === this.last);
    this.#figure.querySelector(".olb-try")?.setAttribute("href", `${item.dataset.link}`);
    for (const running of this.#figure.getAnimations({ subtree: true })) running.cancel();
    for (const { element, moves } of this.#sprites) {
      const index = moves.findLastIndex(([from]) => from <= stop);
      const [since, isShown, delay, ...poses] = moves[index] ?? [0, 0, 0, 0, 0, 1];
      element.style.visibility = isShown ? "visible" : "hidden";
      element.style.transform = transform(poses);
      if (!isAnimated || since !== stop) continue;
      // Midway, outlines overlap so that nothing blinks, and bare words do not so that none are garbled.
      const wasShown = moves[index - 1]?.[1] ?? 0;
      const midway = Number(Boolean((wasShown && isShown) || element.querySelector("path")));
      const frames = {
        visibility: ["visible", "visible"],
        opacity: [wasShown, midway, isShown],
        transform: [transform(poses.slice(-3)), transform(poses)],
      };
      element.animate(frames, { delay, duration: MOVE_MILLIS, easing: "ease-in-out", fill: "backwards" });
    }
  }
}

/**
 * Plays the figure in `host`, out of reach of the page's style sheets.
 * @param {Element} host
 */
export function isolate(host) {
  const parts = host.querySelectorAll(":scope > style, :scope > figure");
  host.attachShadow({ mode: "open" }).append(...parts);
  return new BakedPlayer(/** @type {HTMLElement} */ (parts[1]));
}
