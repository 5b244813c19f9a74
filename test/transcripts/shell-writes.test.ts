import { describe, expect, test } from 'vitest';
import { commandsOf } from '../../src/transcripts/shell-syntax';
import { shellWrites } from '../../src/transcripts/shell-writes';

const writes = (script: string) =>
  shellWrites(script, '/shop', '/home').map(({ path, operation }) => ({ path, ...operation }));
const tills = (kind: string, text?: unknown) => ({ path: '/shop/tills.md', kind, text });

describe('Bash', () => {
  test.each([
    ['a variable', 'N=9; echo "- Open at $N, ${N}." > tills.md', '- Open at 9, 9.\n'],
    ['a pipe', 'cat <<E | tee tills.md\n- Open at 9.\nE', '- Open at 9.\n'],
    ['a pipe into a group', 'echo Open | { cat > tills.md; }', 'Open\n'],
    ['a here-string', 'cat > tills.md <<< Open', 'Open\n'],
    ['backticks', "cat > tills.md <<'E'\n- Run `count`.\nE", '- Run `count`.\n'],
    ['escapes in a here-document', 'cat > tills.md <<E\n\\`a\\` \\$5 \\"b\\"\nE', '`a` $5 \\"b\\"\n'],
    ['an indented delimiter, which ends nothing', 'cat > tills.md <<E\na\n  E\nb\nE', 'a\n  E\nb\n'],
    ['a substitution, which stays as typed', 'echo Counted $(date) > tills.md', 'Counted $(date)\n'],
    ['quotes in a substitution', 'echo "$(date "+%F")" > tills.md', '$(date "+%F")\n'],
    ['a default value, which stays as typed', 'N=9; echo ${N:-8} > tills.md', '${N:-8}\n'],
    ['a character code', "printf $'Till \\x41' > tills.md", 'Till A'],
    ['a forced redirect', 'echo Open >| tills.md', 'Open\n'],
    ['errors sent elsewhere', 'echo Open > tills.md 2> errors.md', 'Open\n'],
    ['CRLF', 'cat > tills.md <<E\r\nOpen\r\nE\r\n', 'Open\n'],
    ['broken syntax later on', "echo 'Open (daily)' > tills.md; fi ) 'oops", 'Open (daily)\n'],
  ])('a write with %s', (_, script, text) => {
    expect(writes(script)).toMatchObject([tills('write', text)]);
  });

  test.each(['if rm tills.md; then :; fi', 'time rm tills.md', '! rm tills.md', 'out=$(rm tills.md)'])(
    '%s removes the file',
    (script) => {
      expect(writes(script)).toEqual([tills('remove')]);
    },
  );

  test.each(['{ echo a; echo b; } >> tills.md', 'for n in 1 2; do echo $n; done >> tills.md'])(
    '%s is known to write, but is not replayed',
    (script) => {
      expect(writes(script)).toEqual([tills('script', script)]);
    },
  );

  test('the last line of a group is not taken for all that it prints', () => {
    expect(writes('{ echo a; echo b; } | tee tills.md')).toEqual([]);
  });
});

test.each([
  'Add-Content tills.md "`n- Open (daily)"; Get-Content ovens.md',
  "if (-not (Test-Path x)) { mkdir x }\nelse { Add-Content tills.md '- Open (daily)' }",
  "# the shop's notes\nforeach ($n in $all) { Add-Content tills.md '- Open (daily)' }",
  "$old = (Get-Content x).Trim(); Set-Content tills.md @'\n- Open (daily)\n'@",
  "Add-Content tills.md -Value @('- Open (daily)')",
  `& python -c "open('tills.md', 'a').write('- Open (daily)')"`,
])('PowerShell writes a note with %j', (script) => {
  expect(writes(script)).toEqual([tills('script', expect.stringContaining('- Open (daily)'))]);
});

describe('hostile input', () => {
  test.each(['(', '{ ', '$(', '"$(', '<(', '${a:-', '$[', 'f() ', 'coproc ', 'cat <<E ', 'if a; then '])(
    '%j over and over writes nothing',
    (opening) => {
      for (const times of [1000, 50_000]) expect(writes(opening.repeat(times))).toEqual([]);
    },
  );

  test('a script of over a million characters is not read', () => {
    expect(commandsOf(`echo ${'a'.repeat(1_000_000)}`)).toEqual([]);
  });

  test('a variable that doubles stops growing', () => {
    expect(commandsOf(`a=ab; ${'a=$a$a; '.repeat(60)}echo $a`)[0]?.words).toEqual(['echo', '$a']);
  });
});
