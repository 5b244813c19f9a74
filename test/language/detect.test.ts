import { expect, test } from 'vitest';
import { isStopWord, languageOf } from '../../src/language/detect';

test.each([
  ['en', 'The worker restarts when the queue is empty.'],
  ['en', 'The button should say "Änderungen werden nicht mit der Datei gespeichert".'],
  ['en', 'Rename the 저장 button to match the menu.'],
  ['ko', 'UserService retry timeout 값을 config 로 옮겨줘'],
  ['ja', 'キューが空ならワーカーを再起動する'],
  ['zh', '队列为空时重启进程'],
  ['de', 'Bitte die Warteschlange nicht leeren'],
  ['es', 'Reinicia el proceso cuando la cola esté vacía'],
  ['es', 'no toques el footer'],
  ['fr', "Relance le processus quand la file d'attente est vide"],
  ['pt', 'Reinicie o processo quando a fila estiver vazia'],
  ['pt', 'não mexa nisso'],
  ['ru', 'Перезапусти worker после деплоя'],
  ['other', 'Non riavviare il processo senza chiedere'],
  ['other', 'Nikdy nemaž větve bez svolení'],
  ['other', 'Start het proces niet opnieuw'],
  ['other', 'Lütfen kuyruğu asla boşaltma'],
  ['other', 'Ніколи не видаляй гілки'],
  ['other', 'لا تحذف الفروع أبدا'],
  ['other', 'शाखाएँ कभी मत हटाओ'],
  [undefined, 'ok'],
  [undefined, 'fix tests'],
  [undefined, 'src/de/la/index.ts `der und die`'],
  [undefined, 'MIT license, DES cipher, EST zone'],
  [undefined, 'plot x y, sin cos, e notation'],
  [undefined, 'non blocking, one per core'],
  [undefined, 'os env vars, de dup em units'],
])('%s: %s', (language, text) => {
  expect(languageOf(text)).toBe(language);
});

test.each(['the', 'never', 'must', 'don’t', 'nicht', 'nunca', 'jamais', 'não', 'нельзя'])(
  '%s is a stop word',
  (word) => {
    expect(isStopWord(word)).toBe(true);
  },
);

test.each(['die', 'war', 'hat', 'son', 'con', 'os', 'des', 'sin', 'car', 'mit', 'pour', 'queue'])(
  '%s is not a stop word',
  (word) => {
    expect(isStopWord(word)).toBe(false);
  },
);
