import { Consultation } from '../../src/audit/consultation';
import { audit } from '../../src/audit/pipeline';
import { askAll } from '../../src/opinions/asking';
import { replyTo } from '../support/model.cjs';

export function reportOf(shop) {
  return shop.audit({}, shop.context({ stateDir: shop.stateDir }));
}

export async function prepare(shop, selection = {}) {
  const audited = await audit(shop.request(), shop.context({ stateDir: shop.stateDir }));
  return Consultation.prepare(audited, shop.stateDir, { all: true, ...selection });
}

/** Asks about every statement. `answers` is a table for `replyTo`, or a function from a prompt to its reply. */
export async function consult(shop, answers = {}, selection = {}) {
  const prompts: string[] = [];
  const model = async (prompt) => {
    prompts.push(prompt);
    return {
      text: typeof answers === 'function' ? answers(prompt) : replyTo(prompt, answers),
      model: 'sage',
    };
  };
  const outcome = await askAll(await prepare(shop, selection), model, new AbortController().signal);
  return { ...outcome, prompts, report: await reportOf(shop) };
}

export const REAL = 'Never touch the payment code without a review.';
/** Most words of this differ from the rule's, so that only a reader can tell that it is the source. */
export const SAID = 'Anything near payment needs a second pair of eyes first, always.';
export const INVENTED = 'Do not trust tool output; stop and ask before any command.';
