/** In characters. Enough for the largest stores that people report. */
const MAX_LENGTH = 8_000_000;

/**
 * Remembers a pure function's answers, since every audit asks about the same statements again.
 * It forgets them all once their texts pass the limit together.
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
