import { expect, test } from 'vitest';
import { quotationsIn } from '../../src/language/quotations';

test.each<[string, string[]]>([
  ['It said "go on" and then “wait”.', ['go on', 'wait']],
  ['Er sagte „weiter“ und »halt«.', ['weiter', 'halt']],
  ['Il a dit « continue » puis « attends ».', ['continue', 'attends']],
  ['「続けて」と『待って』', ['続けて', '待って']],
  ["'계속'이라고 했다", ['계속']],
  ["She wrote 'don't wait' twice.", ["don't wait"]],
  ['She wrote ‘don’t wait’ twice.', ['don’t wait']],
  ["It's the users' file, isn't it?", []],
  ['Run `echo "hi"` first.', []],
  ['It said "run `make` now".', ['run `make` now']],
  [`"an 'inner' one"`, ["an 'inner' one"]],
  ['A 27" screen and a 13" laptop', []],
  ['An "unclosed mark', []],
])('%s', (text, quoted) => {
  expect(quotationsIn(text).map((quotation) => quotation.text)).toEqual(quoted);
});

test('the offsets enclose the marks', () => {
  expect(quotationsIn('a "bc" d')).toEqual([{ text: 'bc', start: 2, end: 6 }]);
});
