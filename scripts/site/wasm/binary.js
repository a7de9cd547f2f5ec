// The little of WebAssembly's binary format that is edited directly.

export class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Bytes that come after their length. */
  block() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** Blocks that each come after an id, to the end. */
  sections() {
    const sections = [];
    while (this.at < this.bytes.length) sections.push({ id: this.number(), body: this.block() });
    return sections;
  }

  /**
   * @template T
   * @param {(index: number) => T} readItem
   */
  list(readItem) {
    return Array.from({ length: this.number() }, (_, index) => readItem(index));
  }
}

/**
 * @param {number} value
 * @returns {Buffer}
 */
export function number(value) {
  return value < 128 ? Buffer.from([value]) : Buffer.concat([Buffer.from([(value & 127) | 128]), number(value >>> 7)]);
}

/**
 * Rewrites a section that is a list.
 * @param {Buffer} body
 * @param {(reader: Reader, index: number) => Buffer | null | undefined} edit reads one item, and gives its
 *   replacement, null to drop it, or undefined to keep it
 */
export function editList(body, edit) {
  const reader = new Reader(body);
  const items = reader.list((index) => {
    const start = reader.at;
    const replacement = edit(reader, index);
    return replacement === undefined ? body.subarray(start, reader.at) : replacement;
  });
  const kept = items.filter((item) => item !== null);
  return Buffer.concat([number(kept.length), ...kept]);
}
