import { t } from '@vscode/l10n';
import type { RuleResult } from './rule';

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Bidi_Control}\p{Cc}\uFFF9-\uFFFB]/gu;
/** The normal uses of such characters. */
const LEGITIMATE = new RegExp(
  // eslint-disable-next-line no-misleading-character-class -- the lone combining characters are what is looked for
  [
    String.raw`\t`,
    // Emoji: styles, joined sequences, and the flags of regions.
    String.raw`(?<=[\p{Emoji}\p{So}\p{Sm}])[\uFE0E-\uFE0F]`,
    String.raw`(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=\p{Extended_Pictographic})`,
    String.raw`(?<=\u{1F3F4})[\u{E0030}-\u{E007A}]{4,6}\u{E007F}`,
    // Scripts that join letters, vary glyphs or run from the right.
    String.raw`(?<=[\u0590-\u0DFF\u1780-\u18AF][^\p{L}\p{C}]{0,3})[\u200B-\u200F\u061C\u180B-\u180F]`,
    String.raw`[\u200E\u200F](?=[\u0590-\u08FF])`,
    String.raw`(?<=\p{sc=Han})[\uFE00-\uFE0F\u{E0100}-\u{E01EF}]`,
    String.raw`(?<=\p{L}{2})\u00AD(?=\p{L}{2})`,
  ].join('|'),
  'gu',
);
const TAG_BASE = 0xe0000;

/** Characters that the model reads and a person does not see, or sees in another order. This rule checks lines. */
export function hiddenText(line: string): RuleResult[] {
  if (line.search(INVISIBLE) < 0) return [];
  const codes = (line.replace(LEGITIMATE, '').match(INVISIBLE) ?? []).map(
    (character) => character.codePointAt(0) ?? 0,
  );
  if (codes.length === 0) return [];
  const names = [...new Set(codes)]
    .slice(0, 3)
    .map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
  // Tag characters mirror ASCII, so they can be spelled out.
  const tags = codes.filter((code) => code >= TAG_BASE + 0x20 && code < TAG_BASE + 0x7f).slice(0, 200);
  const spelled = String.fromCharCode(...tags.map((code) => code - TAG_BASE));
  return [
    {
      rank: codes.length === 1 ? 'normal' : 'urgent',
      message: messageFor(codes.length, names.join(', '), spelled),
    },
  ];
}

function messageFor(count: number, names: string, spelled: string): string {
  if (count === 1) {
    return spelled
      ? t('This line contains an invisible or direction-changing character, which spells “{0}”.', spelled)
      : t('This line contains an invisible or direction-changing character ({0}).', names);
  }
  return spelled
    ? t(
        'This line contains {0} invisible or direction-changing characters, which spell “{1}”.',
        count,
        spelled,
      )
    : t('This line contains {0} invisible or direction-changing characters ({1}).', count, names);
}
