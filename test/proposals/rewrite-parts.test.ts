import { expect, test } from 'vitest';
import { layoutAt } from '../../src/agents/registry';
import { sameContent } from '../../src/memory/content';
import { offerOf } from '../../src/proposals/rewrite/changes';
import { planTaking } from '../../src/proposals/rewrite/plan';
import { project } from '../support/project';

const FORMS = [
  (n) => `Shelf ${n} holds the spare rolls.`,
  (n) => `- Crate ${n} is for returns.\n- Crate ${n} has a lid.`,
  (n) => `- Aisle ${n}\n  - has a ramp ${n}`,
  (n) => `## Floor ${n}\n\nFloor ${n} closes at six.`,
  (n) => `\`\`\`sh\nmake ${n}\n\nmake test ${n}\n\`\`\``,
  (n) => `| Till ${n} | Port |\n| --- | --- |\n| front ${n} | 80 |\n| back ${n} | 81 |`,
];

test('any choice of changes keeps every other line, and all of them give the rewrite', () => {
  const shop = project();
  const layout = layoutAt(shop.store);
  let seed = 7;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 150; round++) {
    const parts = Array.from({ length: 8 }, (_, n) => FORMS[random(FORMS.length)](n));
    const [before, after] = [0, 1].map(() => `${parts.filter(() => random(3) > 0).join('\n\n')}\n`);
    shop.saves('shop.md', before);
    const side = (text) => [{ file: 'shop.md', text }];
    const offer = offerOf(
      { statements: [], documents: { before: side(before), after: side(after) } },
      { store: shop.store, layout, documents: side(before), locks: [] },
    );
    const resultOf = (changes) =>
      planTaking(
        offer,
        changes.map(({ id }) => id),
      ).files[0]?.text ?? before;
    expect(sameContent(resultOf(offer.changes), after, layout), `${before}\n=====\n${after}`).toBe(true);

    const chosen = offer.changes.filter(() => random(2) > 0);
    const result = resultOf(chosen);
    for (const change of offer.changes) {
      const [there, absent] = chosen.includes(change)
        ? [change.added, change.removed]
        : [change.removed, change.added];
      for (const { text } of there) expect(result).toContain(text);
      for (const { text } of absent.filter((one) => !there.some((other) => other.text.includes(one.text))))
        expect(result).not.toContain(text);
    }
  }
});
