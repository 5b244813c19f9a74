// The usage webview's entry point.
import { select } from 'd3-selection';
import type { UsagePicture } from '../picture';
import { drawChart } from './chart';
import { drawTable } from './table';

const editor = acquireVsCodeApi();
const open = (id: number): void => editor.postMessage(id);
const picture = JSON.parse(select('#picture').text()) as UsagePicture;

const main = select(document.body).append('main');
const header = main.append('header');
header.append('h1').text(picture.title);
header
  .append('nav')
  .selectAll('button')
  .data(picture.ranges)
  .join('button')
  .attr('aria-pressed', ({ isChosen }) => isChosen)
  .text(({ label }) => label)
  .on('click', (_, { id }) => open(id));

if (picture.rows.length === 0) {
  main.append('div').attr('class', 'empty').append('p').text(picture.empty);
} else {
  if (picture.columns.length > 0) drawChart(main, picture, open);
  drawTable(main, picture, open);
}
