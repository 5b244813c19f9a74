import { TOKEN } from './secrets';

/** A credential, a copy, a dead link, an entry with no index line, and two rules of the person's that conflict. */
export function messyStore(shop) {
  const rule = 'Never use yarn in this repository.';
  shop
    .session()
    .user(`${rule} Always use tabs.`)
    .writes('yarn.md', `${rule}\n`)
    .writes('style.md', '- Always use tabs.\n');
  shop.session().user('Never use tabs.').edits('style.md', 'tabs.\n', 'tabs.\n- Never use tabs.\n');
  const index = ['Yarn](yarn', 'Yarn](yarn-again', 'Style](style', 'Importer](importer', 'Release](release'];
  return shop
    .saves('yarn-again.md', `${rule}\n`)
    .saves('release.md', `Releases are signed in CI with ${TOKEN}.\n`)
    .saves(
      'labels.md',
      '---\nname: Labels\ndescription: How shelf labels are printed\n---\nThe printer takes ZPL.\n',
    )
    .saves('MEMORY.md', index.map((link) => `- [${link}.md)\n`).join(''));
}
