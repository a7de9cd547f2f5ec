// A result code: the quiz's tag, a random part, the answers and a checksum, in Crockford's base 32.
// The random part tells two people with the same answers from one code that was pasted twice.

const DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const [TAG, RANDOM, CHECK, GROUP] = [3, 4, 3, 5];
/** The largest prime of three digits, so every wrong digit and every swap of two changes the checksum. */
const PRIME = 32749n;

/** @type {(number: bigint, length: number) => string} */
const spell = (number, length) =>
  [...number.toString(32).padStart(length, "0")].map((digit) => DIGITS[Number.parseInt(digit, 32)]).join("");
/** @type {(digits: string, first?: bigint) => bigint} */
const numberOf = (digits, first = 0n) =>
  [...digits].reduce((sum, digit) => sum * 32n + BigInt(DIGITS.indexOf(digit)), first);
/** The leading 1 makes a lost 0 count. */
const checksum = (/** @type {string} */ digits) => spell((numberOf(digits, 1n) * 32n ** BigInt(CHECK)) % PRIME, CHECK);
const grouped = (/** @type {string} */ digits) => digits.replace(new RegExp(`.{${GROUP}}(?!$)`, "g"), "$&-");
const digitsIn = (/** @type {string} */ text) =>
  text
    .replace(/[^0-9A-Z]/g, "")
    .replace(/O/g, "0")
    .replace(/[IL]/g, "1");
const isWhole = (/** @type {string} */ digits) =>
  digits.length >= 3 * GROUP &&
  digits.length % GROUP === 0 &&
  checksum(digits.slice(0, -CHECK)) === digits.slice(-CHECK);

/**
 * @param {string} identity of the quiz
 * @param {number[]} counts how many options each question has. One more stands for "I do not know"
 */
export function schemeOf(identity, counts) {
  const tag = spell(
    [...identity].reduce((sum, letter) => (sum * 257n + BigInt(letter.codePointAt(0) ?? 0)) % PRIME, 1n),
    TAG,
  );
  const bases = counts.map((count) => BigInt(count + 1));
  const needed = spell(bases.reduce((product, base) => product * base, 1n) - 1n, 1).length;
  const length = Math.ceil((TAG + RANDOM + needed + CHECK) / GROUP) * GROUP;
  return {
    tag,
    /** @param {(number | null)[]} answers */
    write(answers) {
      const random = [...crypto.getRandomValues(new Uint8Array(RANDOM))].map((byte) => DIGITS[byte % 32]).join("");
      const number = bases.reduceRight((sum, base, index) => sum * base + BigInt(answers[index] ?? counts[index]), 0n);
      const digits = tag + random + spell(number, length - TAG - RANDOM - CHECK);
      return grouped(digits + checksum(digits));
    },
    /**
     * @param {string} code one that `codesIn` has found whole
     * @returns {(number | null)[] | undefined} nothing if it is another quiz's
     */
    read(code) {
      const digits = digitsIn(code);
      if (digits.length !== length || !digits.startsWith(tag)) return undefined;
      let number = numberOf(digits.slice(TAG + RANDOM, -CHECK));
      return bases.map((base, index) => {
        const answer = Number(number % base);
        number /= base;
        return answer === counts[index] ? null : answer;
      });
    },
  };
}

/**
 * Finds the codes in a line of a chat or a table, in any case and with any marks between their groups.
 * @param {string} line
 * @returns {{ whole: string[], mistyped: string[] }}
 */
export function codesIn(line) {
  const text = line
    .normalize("NFKC")
    .toUpperCase()
    .replace(/\p{Pd}/gu, "-");
  const words = [...text.matchAll(/[0-9A-Z]+/g)];
  const [whole, rest] = [/** @type {string[]} */ ([]), text.split("")];
  for (let first = 0; first < words.length; first++) {
    let digits = "";
    for (const [count, word] of words.slice(first, first + 2 * GROUP).entries()) {
      digits += digitsIn(word[0]);
      if (!isWhole(digits)) continue;
      whole.push(grouped(digits));
      rest.fill(",", words[first].index, word.index + word[0].length);
      first += count;
      break;
    }
  }
  const nearly =
    /[0-9A-Z]{3,7}(?: ?- ?[0-9A-Z]{3,7}){2,}|[0-9A-Z]{3,}-[0-9A-Z]{9,}|[0-9A-Z]{9,}-[0-9A-Z]{3,}|[0-9A-Z]{13,}|\b(?:[0-9A-Z]{5} ){2}[0-9A-Z]{4,6}\b/g;
  // A phone number has no letters, and words have no digits.
  return { whole, mistyped: (rest.join("").match(nearly) ?? []).filter((it) => /\d/.test(it) && /[A-Z]/.test(it)) };
}
