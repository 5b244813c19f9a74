import type { Parent } from './glyphs';

/**
 * Makes the items a single Tab stop. Home and End go to the ends; `move` gives the index that any other
 * key leads to, or undefined to leave the key alone.
 */
export function addKeyboardNavigation(
  container: Parent<SVGSVGElement>,
  items: readonly SVGElement[],
  first: SVGElement | undefined,
  move: (key: string, at: number) => number | undefined,
): void {
  let stop = first;
  for (const item of items) item.tabIndex = item === stop ? 0 : -1;
  container
    .on('focusin', ({ target }: FocusEvent) => {
      if (stop) stop.tabIndex = -1;
      stop = items.find((item) => item === target) ?? stop;
      if (stop) stop.tabIndex = 0;
    })
    .on('keydown', (event: KeyboardEvent) => {
      const { key, altKey, ctrlKey, metaKey } = event;
      if (!stop || altKey || ctrlKey || metaKey) return;
      const to = key === 'Home' ? 0 : key === 'End' ? items.length - 1 : move(key, items.indexOf(stop));
      if (to === undefined) return;
      event.preventDefault();
      items[to]?.focus();
    });
}
