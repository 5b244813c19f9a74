/** Older clients attach a mentioned file without recording it. */
export const FIRST_TO_RECORD_ATTACHMENTS = '2.1.112';
/** The earliest version known to record which memory it loads. 2.1.200 does not. */
export const FIRST_TO_RECORD_LOADS = '2.1.358';
/** Older clients ignore a hook's `args`. */
export const FIRST_TO_TAKE_HOOK_ARGS = '2.1.139';

let collator: Intl.Collator | undefined;

export function isAtLeast(version: string | undefined, least: string): boolean {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(version ?? '', least) >= 0;
}
