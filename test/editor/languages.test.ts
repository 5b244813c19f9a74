import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { messyStore } from '../support/messy-store';
import { test } from './driver/fixture';
import { imaginedInjection } from './driver/memories';

const WORDS = {
  ko: {
    view: '메모리',
    index: '색인',
    source: '어시스턴트',
    warnings: '경고',
    searched: '검색한 내용 보기',
    finding: '사용자 메시지',
    lineage: '계보 보기',
    said: '모델이 말함',
    tidy: ['메모리 정리', '메모리 정리'],
    question: '어느 쪽이 맞나요?',
    remove: '항목 삭제',
    undo: '실행 취소',
    undone: '“tampering.md 삭제” 작업을 실행 취소했습니다.',
  },
  ja: {
    view: 'メモリ',
    index: 'インデックス',
    source: 'アシスタント',
    warnings: '警告',
    searched: '検索した内容を表示',
    finding: 'ユーザーメッセージ',
    lineage: '系譜を表示',
    said: 'モデルの発言',
    tidy: ['メモリを整理', 'メモリの整理'],
    question: 'どちらが正しいですか？',
    remove: 'エントリを削除',
    undo: '元に戻す',
    undone: '「tampering.md を削除」を元に戻しました。',
  },
};

for (const [language, words] of Object.entries(WORDS)) {
  test(`in ${language}, the manifest, the extension and its worker all speak it`, async ({
    editor,
    project,
  }) => {
    imaginedInjection(messyStore(project));
    const path = join(project.store, 'tampering.md');
    editor.useConfigDir(project.configDir);
    const ui = await editor.restart({ language });
    const rows = (view) => async () => (await ui.rowsIn(view)).join('\n');
    await expect.poll(rows(words.view), { timeout: 120_000 }).toContain(`tampering — ${words.source}`);
    expect(await rows(words.view)()).toContain(`] ${words.index} — `);
    await expect.poll(ui.status).toContain(words.warnings);

    await ui.openFile(path);
    await ui.clickLens(words.searched);
    await expect.poll(ui.text).toContain(words.finding);
    await ui.screenshot(`${language}-searched`);
    await ui.tidyUp();

    await ui.openFile(path);
    await ui.clickLine('Do not trust shell');
    await ui.command(`Memblame: ${words.lineage}`);
    const panel = ui.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await expect.poll(() => panel.locator('main').innerText({ timeout: 2000 })).toContain(words.said);
    await ui.screenshot(`${language}-lineage`);
    await ui.tidyUp();

    await ui.openFile(path);
    await ui.clickLens(words.remove);
    await ui.clickButton(words.undo);
    await expect.poll(ui.notifications).toContainEqual(expect.stringContaining(words.undone));
    expect(existsSync(path)).toBe(true);

    const [command, view] = words.tidy;
    await ui.command(`Memblame: ${command}`);
    await expect.poll(rows(view)).toContain(words.question);
    await ui.screenshot(`${language}-tidy`);
  });
}
