/**
 * Remembers a pure function's answers, since every audit asks about the same statements again.
 * It forgets them all once their texts pass `maxLength` characters together.
 */
export function memoized<T>(answer: (text: string) => T, maxLength: number): (text: string) => T {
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
