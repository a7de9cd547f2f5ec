// What a reader types, as one pattern for each word.

/** Terms that Korean writes in Hangul or in Latin letters. A Latin one stands for all words that begin so. */
const SPELLINGS = [
  "커밋 commit",
  "오프셋 옵셋 offset",
  "랙 래그 lag",
  "카프카 kafka",
  "리밸런스 리밸런싱 리벨런싱 rebalanc",
  "데드 dead",
  "레터 letter",
  "롤백 rollback",
  "아웃박스 outbox",
  "컨슈머 consumer",
  "프로듀서 producer",
  "브로커 broker",
  "토픽 topic",
  "파티션 partition",
  "그룹 group",
  "트랜잭션 transaction",
  "마커 marker",
  "큐 queue",
  "레코드 record",
  "메시지 메세지 message",
  "세그먼트 segment",
  "리텐션 보존 retention",
  "컴팩션 compaction",
  "툼스톤 tombstone",
  "레플리카 replica",
  "하트비트 heartbeat",
  "타임아웃 timeout",
  "자동 오토 auto",
  "멱등 idempoten",
  "크래시 crash",
  "중복 duplicat",
  "유실 손실 loss lost",
  "처리 process",
  "재시도 retry",
  "정확히 exactly",
  "스프링 spring",
  "셰어 쉐어 share",
].map((row) => row.split(" "));

const TERM_IN_HANGUL = new RegExp(
  `(${SPELLINGS.flat()
    .filter((word) => /\p{sc=Hangul}/u.test(word))
    .join("|")})`,
);
const PARTICLE = /(에서는?|으로|에게|부터|까지|처럼|보다|이란|하[기는면]|[은는이가을를의에와과도로란만])$/;
const words = new Intl.Segmenter("ko", { granularity: "word" });

/** Korean compounds are written with spaces or without. */
const loosely = (/** @type {string} */ word) =>
  word.replace(/[^\p{L}\p{N}]/gu, "[^\\p{L}\\p{N}]").replace(/(?<=\p{sc=Hangul})(?=\p{sc=Hangul})/gu, " ?");

/** @param {string} word */
function anySpelling(word) {
  const isOf = (/** @type {string} */ known) =>
    word === known || (/^[a-z]/.test(known) && new RegExp(`^${known}(s|es?|ing|ce|t)$`).test(word));
  const others = SPELLINGS.find((row) => row.some(isOf)) ?? [];
  return `(?:${[word, ...others].map(loosely).join("|")})`;
}

/**
 * @param {string} word
 * @returns {string[]} the words of a compound that has a known term in it, less any particle
 */
function partsOf(word) {
  const isWord = (/** @type {string} */ text) => text.length > 1 || TERM_IN_HANGUL.test(text);
  const stem = [word.replace(PARTICLE, "")].find(isWord) ?? word;
  const parts = stem.split(TERM_IN_HANGUL).filter(Boolean);
  return parts.every(isWord) ? parts : [stem];
}

/** @param {string} word */
function patternOf(word) {
  // A match begins a word, so that "XA" is not found in "exactly". Longer Korean words may end a compound.
  const notAfter = word.length > 1 ? "[a-z0-9]" : "[\\p{L}\\p{N}]";
  return new RegExp(`(?<!${notAfter})${anySpelling(word)}`, "giu");
}

/** @param {string} query */
export function patternsOf(query) {
  const segments = [...words.segment(query.normalize().toLowerCase())].filter(({ isWordLike }) => isWordLike);
  // The segmenter parts a particle from a Latin word.
  const isParticle = (/** @type {string} */ word, /** @type {number} */ index) =>
    index > 0 && word.replace(PARTICLE, "") === "";
  return segments
    .map(({ segment }) => segment)
    .filter((word, index) => !isParticle(word, index))
    .flatMap(partsOf)
    .map(patternOf);
}
