/** The default cache size in characters, which is enough for the largest reported stores. */
const MAX_LENGTH = 8_000_000;

/**
 * Caches a pure function's results, since every audit checks the same statements again.
 * The cache is cleared when the total length of its texts passes the limit.
 */
export function memoized<T>(answer: (text: string) => T, maxLength = MAX_LENGTH): (text: string) => T {
  const answers = new Map<string, T>();
  let length = 0;
  return (text) => {
    if (answers.has(text)) return answers.get(text) as T;
    if ((length += text.length) > maxLength) {
      answers.clear();
      length = text.length;
    }
    const value = answer(text);
    answers.set(text, value);
    return value;
  };
}
