import type { Cell, UsagePicture } from '../picture';
import type { Parent } from './chart';

/** A click on a heading sorts by its column, and a second click reverses the order. */
export function drawTable(
  main: Parent,
  { tableTitle, headings, rows, notes }: UsagePicture,
  open: (id: number) => void,
): void {
  main.append('h2').text(tableTitle);
  for (const note of notes) main.append('p').attr('class', 'faint details').text(note);
  const table = main.append('table');
  const heads = table
    .append('thead')
    .append('tr')
    .selectAll('th')
    .data(headings)
    .join('th')
    .attr('scope', 'col')
    .classed('count', ({ isCount }) => isCount);
  const lines = table.append('tbody').selectAll('tr').data(rows).join('tr');
  const cells = lines
    .selectAll('td')
    .data((row) => row)
    .join('td')
    .classed('count', (_, at) => headings[at]?.isCount ?? false);
  cells.filter(({ action }) => action === undefined).text(({ text }) => text);
  cells
    .filter(({ action }) => action !== undefined)
    .append('button')
    .attr('dir', 'auto')
    .text(({ text }) => text)
    .on('click', (_, { action = -1 }) => open(action));
  cells
    .filter(({ details }) => Boolean(details))
    .append('div')
    .attr('class', 'faint details')
    .text(({ details = '' }) => details);

  let sorted = { column: -1, isAscending: false };
  heads
    .append('button')
    .text(({ text }) => text)
    .on('click', (_, heading) => {
      const column = headings.indexOf(heading);
      const isAscending = column === sorted.column ? !sorted.isAscending : column === 0;
      sorted = { column, isAscending };
      heads.attr('aria-sort', (other) =>
        other !== heading ? null : isAscending ? 'ascending' : 'descending',
      );
      lines.sort((a, b) => compare(a[column], b[column]) * (isAscending ? 1 : -1));
    });
}

function compare(a: Cell | undefined, b: Cell | undefined): number {
  return typeof a?.sortBy === 'string'
    ? a.sortBy.localeCompare(String(b?.sortBy))
    : Number(a?.sortBy) - Number(b?.sortBy);
}
