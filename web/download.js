import { once } from "./once.js";

/** A file that is fetched in the background, and can be had at once if it is needed before it has come. */
export class Download {
  /** @type {Uint8Array<ArrayBuffer> | undefined} */
  #bytes;
  #url;

  /** @param {string} file relative to this script */
  constructor(file) {
    this.#url = new URL(file, import.meta.url);
  }

  arrive = once(async () => {
    const response = await fetch(this.#url);
    if (!response.ok) throw new Error(`${this.#url} gave ${response.status}`);
    this.#bytes = new Uint8Array(await response.arrayBuffer());
  });

  /** Blocks if it must: the wasm cannot wait for a promise in the middle of a call. */
  get bytes() {
    if (this.#bytes) return this.#bytes;
    const request = new XMLHttpRequest();
    request.open("GET", this.#url, false);
    // A blocking request can only give text. In this character set each letter's low byte is the file's.
    request.overrideMimeType("text/plain; charset=x-user-defined");
    try {
      request.send();
    } finally {
      if (request.status !== 200) dispatchEvent(new Event("offsetlab-incomplete"));
    }
    if (request.status !== 200) throw new Error(`${this.#url} gave ${request.status}`);
    this.#bytes = Uint8Array.from(request.responseText, (letter) => letter.charCodeAt(0));
    return this.#bytes;
  }

  get text() {
    return new TextDecoder().decode(this.bytes);
  }
}
