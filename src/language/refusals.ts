const REFUSAL = new RegExp(
  [
    String.raw`\bI(?: (?:cannot|can['’]t|won['’]t|will not|must not|should not|shouldn['’]t|refuse|decline)|(?: would|['’]d) (?:rather|prefer) not|(?: am|['’]m) not (?:going|allowed|able) to|(?: will|['’]ll|['’]m| am) (?:hold|stop|paus|wait)\w* (?:off|here|until|for your))\b(?! (?:find|see|tell|reproduce|forget)\b)`,
    'できません|控えます|行いません|実行しません',
    '할 수 없|하지 않겠',
    '我不[会會能]|我[无無]法',
  ].join('|'),
  'i',
);

/** Whether the model says that it will not do something. */
export function isRefusal(sentence: string): boolean {
  return REFUSAL.test(sentence);
}
