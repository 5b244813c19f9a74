// Memory over time: a column for each period, stacked by source. The halting part of each source is striped.
import type { Selection } from 'd3-selection';
import type { Column, UsagePicture } from '../picture';

export type Parent = Selection<HTMLElement, unknown, null, undefined>;

/** More dates would overlap in a narrow editor. */
const MAX_DATES = 5;

export function drawChart(
  main: Parent,
  { chartTitle, legend, columns }: UsagePicture,
  open: (id: number) => void,
): void {
  const most = columns.at(-1)?.total ?? 1;
  const dateEvery = Math.ceil(columns.length / MAX_DATES);
  main.append('h2').text(chartTitle);
  const keys = main.append('p').attr('class', 'legend').selectAll('span').data(legend).join('span');
  keys.append('i').attr('class', ({ source }) => `fill ${source}`);
  keys.append('span').text(({ name }) => name);

  const buttons = main
    .append('div')
    .attr('class', 'columns')
    .selectAll('button')
    .data(columns)
    .join('button')
    .attr('title', ({ summary }) => summary)
    .attr('aria-label', ({ summary }) => summary)
    .on('click', (_, column) => choose(column));
  const plots = buttons.append('span').attr('class', 'plot');
  plots
    .append('span')
    .attr('class', 'total')
    .text(({ total }, at) => (total === columns[at - 1]?.total ? '' : total));
  plots
    .selectAll('.fill')
    .data(({ parts }) => parts.filter(({ count }) => count > 0).reverse())
    .join('span')
    .attr('class', ({ source }) => `fill ${source}`)
    .style('height', ({ count }) => `calc(var(--plot) * ${count / most})`)
    .filter(({ halting }) => halting > 0)
    .append('span')
    .attr('class', 'halting')
    .style('height', ({ count, halting }) => `${(100 * halting) / count}%`);
  buttons
    .append('span')
    .attr('class', ({ halts }) => (halts.length > 0 ? 'added some' : 'added'))
    .text(({ halts }) => (halts.length > 0 ? `+${halts.length}` : ''));
  buttons
    .append('span')
    .attr('class', 'when')
    .text(({ label }, at) => (at % dateEvery === 0 ? label : ''));

  const details = main.append('section').attr('aria-live', 'polite');
  const latest = columns.findLast(({ halts }) => halts.length > 0);
  if (latest) choose(latest);

  function choose(chosen: Column): void {
    buttons.attr('aria-pressed', (column) => column === chosen);
    details.selectChildren().remove();
    details.append('h3').text(chosen.haltsHeading);
    const items = details.append('ul').attr('class', 'halts').selectAll('li').data(chosen.halts).join('li');
    items.append('i').attr('class', ({ source }) => `fill ${source}`);
    items
      .append('button')
      .attr('dir', 'auto')
      .attr('title', ({ link }) => link.label)
      .text(({ link }) => link.label)
      .on('click', (_, { link }) => open(link.id));
    items
      .append('span')
      .attr('class', 'faint')
      .text((halt) => halt.details);
  }
}
