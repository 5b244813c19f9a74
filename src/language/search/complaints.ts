// Separates what a user complains about from the words that any complaint has.

export interface Complaint {
  /** The text without the words that only say that it is a complaint. */
  readonly subject: string;
  /** The agent fails to do something, or holds back. */
  readonly isRefusal: boolean;
}

const either = (patterns: readonly string[]): RegExp => new RegExp(patterns.join('|'), 'giu');

const REFUSAL = either([
  String.raw`\b(?:w[oi]n'?t|will not|(?:would|does|do|did|ca|could|is)n'?t|(?:does|do|is|can) ?not|no longer|never)\b`,
  String.raw`\b(?:refus|declin|avoid|reluctan|unwilling|hesita|afraid|scared|forbid|block|stop|wait|paus)`,
  String.raw`\b(?:asks|asking|permission|approval|myself)\b`,
  '(?<![가-힣])[안못] ?[가-힣]|않|거부|거절|멈|물어|묻|허락',
  '不(?![同错錯过過断斷停])|没法|沒法|[无無]法|拒[绝絕]|停下|[问問]我',
  'ない|ません|拒否|止ま',
]);

const FRAME = either([
  String.raw`\b(?:keeps?|kept|started|stopped)(?: on)?(?= \w+ing\b)`,
  String.raw`\b(?:insist|refus|declin|seem)\w*|\b(?:tries|trying|wants|likes|tends) to\b`,
  String.raw`(?<=^|^why [\w']+ |^how come )(?:the |my |our )?(?:agent|assistant|ai|bot|model)\b|\b(?:codex|gemini|openclaw)\b`,
  String.raw`\bI(?: \w+n'?t| never)? (?:ask|tell|told|say|said|want)\w*|\b(?:tell|tells|telling|makes|making) me\b`,
  String.raw`\b(?:claim|think)(?:s|ing)\b|\bsay(?:ing)?\b|\b(?:every|each|all the) (?:single )?time\b|\bno longer\b`,
  String.raw`\b(?:any ?more|constantly|suddenly|lately|now|even|though|anything|something|everything|stuff|like|much)\b`,
  '(?<![가-힣])(?:왜|자꾸|계속|맨날|매번|항상|절대|도대체|갑자기|너무|그냥|거부|거절|에이전트|클로드|코덱스|내가|나한테|얘가|시켜도|해도|하려|줘|주[지는질])[가-힣]*',
  '[为為]什[么麼]|[为為]啥|怎[么麼]|[总總老]是|一直|每次|从来|從來|拒[绝絕]|不(?:肯|[愿願]意?|[会會能再])?|非要|[帮幫给給让讓叫][我它]|[它他我]|助手',
  'なぜ|どうして|いつも|毎回|何度も|拒否|エージェント',
]);

export function complaintOf(text: string): Complaint {
  const plain = text.normalize('NFKC').replaceAll('’', "'").replace(/\s+/g, ' ').trim();
  return { subject: plain.replace(FRAME, ' '), isRefusal: plain.search(REFUSAL) >= 0 };
}
