// The webview's entry point.
import { select } from 'd3-selection';
import type { Picture } from '../picture';
import { Chart } from './chart';
import { drawLink, drawList, drawWarning, type Open } from './list';

const editor = acquireVsCodeApi();
const open: Open = ({ id }) => editor.postMessage(id);
const picture = JSON.parse(select('#picture').text()) as Picture;
const { title, links, quote, summary, alert, empty, sessions, words } = picture;

const main = select(document.body).append('main');
const header = main.append('header');
header.append('h1').text(title);
const nav = header.append('nav');
for (const link of links) drawLink(nav, link, open);
if (quote) main.append('blockquote').attr('class', 'lead').attr('dir', 'auto').text(quote);
if (summary.length > 0) main.append('p').attr('class', 'summary').text(summary.join(' '));
if (alert) drawWarning(main, alert).classed('alert', true);

if (sessions.length > 0) {
  new Chart(main, picture, open);
  main.append('p').attr('id', 'keys').attr('class', 'faint').text(`${words.axis} ${words.keys}`);
} else {
  const box = main.append('div').attr('class', 'empty');
  for (const sentence of empty) box.append('p').text(sentence);
}
drawList(main, picture, open);
