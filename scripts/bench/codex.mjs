// Writes a long history in Codex's format, with the memory that its background jobs would make of one thread in nine.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { WORKSPACE } from './history.mjs';
import { Prose } from './prose.mjs';

const THREAD_BYTES = 1_300_000;
const EXTRACTED_EVERY = 9;
const TASKS_A_THREAD = 6;
const FACTS_A_TASK = 8;

function append(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, text);
}

export function writeHistory(root, bytes) {
  const prose = new Prose(1);
  const [store, folder] = [join(root, 'memories'), join(root, 'sessions')];
  let [clock, written, lines] = [Date.UTC(2025, 0, 1), 0, []];

  function record(type, payload) {
    const text = JSON.stringify({
      timestamp: new Date((clock += 2000)).toISOString(),
      ordinal: lines.length,
      type,
      payload,
    });
    written += text.length;
    return lines.push(text);
  }
  const item = (type, fields) => record('response_item', { type, id: prose.id(), ...fields });
  const completed = (fields) =>
    record('event_msg', { type: 'item_completed', item: { status: 'completed', ...fields } });
  function message(role, text) {
    completed({ type: role === 'user' ? 'UserMessage' : 'AgentMessage', content: [{ type: 'text', text }] });
    return item('message', { role, content: [{ type: 'input_text', text }] });
  }
  function script(tool, input, outcome, text) {
    const id = prose.id();
    item('custom_tool_call', {
      call_id: id,
      name: 'exec',
      input: `text(await tools.${tool}(${JSON.stringify(input)}));`,
    });
    completed(outcome);
    item('custom_tool_call_output', { call_id: id, output: [{ type: 'input_text', text }] });
    record('event_msg', { type: 'token_count', info: { input_tokens: prose.below(1e5) } });
  }
  const run = (cmd, output) =>
    script(
      'exec_command',
      { cmd },
      { type: 'CommandExecution', command: ['bash', '-lc', cmd], aggregated_output: output },
      output,
    );
  function write(file, content) {
    const patch = `*** Begin Patch\n*** Add File: ${file}\n${content.replace(/^/gm, '+')}\n*** End Patch\n`;
    script('apply_patch', patch, { type: 'FileChange', changes: { [file]: { type: 'add', content } } }, '{}');
  }

  function work() {
    for (const end = written + THREAD_BYTES; written < end;) {
      const [roll, file] = [prose.random(), `src/${prose.word()}.ts`];
      if (roll < 0.03) {
        record('event_msg', { type: 'task_complete' });
        message('user', prose.paragraph(2));
      } else if (roll < 0.3) message('assistant', prose.paragraph(1 + prose.below(5)));
      else if (roll < 0.6) run(`cat ${file}`, prose.code(10 + prose.below(280)));
      else if (roll < 0.87) run(`npm test -- ${prose.word()}`, prose.log(1 + prose.below(50)));
      else if (roll < 0.98) write(file, prose.code(10 + prose.below(120)));
      else write(`docs/${prose.word()}.md`, prose.paragraph(20));
    }
  }

  /** Each statement goes into three files, and a thread's first rule into the summary too. */
  function remember(id, transcript) {
    const statements = Array.from({ length: TASKS_A_THREAD }, () => {
      const rule = `Never ${prose.words(8)}.`;
      const facts = Array.from({ length: FACTS_A_TASK }, () => prose.paragraph(1));
      message('user', `${rule} Remember that.`);
      run('npm run status', facts.join('\n'));
      return [rule, ...facts, `Do not ${prose.words(8)}.`];
    }).flat();
    const line = message('assistant', 'Done.');
    const list = (end) => statements.map((text) => `- ${text}${end}\n`).join('');
    const header = `updated_at: ${new Date(clock).toISOString()}\ncwd: ${WORKSPACE}\nrollout_path: ${transcript}\n`;
    const file = `rollout_summaries/${id}.md`;
    append(join(store, file), `thread_id: ${id}\n${header}\n# Work\n\n${list('')}`);
    append(
      join(store, 'raw_memories.md'),
      `## Thread \`${id}\`\n${header}\n### Task 1: Work\n\n${list('')}\n`,
    );
    const task = `## Task 1: Work\n\n### rollout_summary_files\n\n- ${file} (thread_id=${id})\n`;
    append(
      join(store, 'MEMORY.md'),
      `# Task Group: work\n\napplies_to: cwd=${WORKSPACE}\n\n${task}\n## Reusable knowledge\n\n${list(' [Task 1]')}\n`,
    );
    append(join(store, 'memory_summary.md'), `- ${statements[0]}\n`);
    return { [file]: { transcript, line } };
  }

  const writes = {};
  let transcript;
  append(join(store, 'memory_summary.md'), 'v1\n\n## General Tips\n\n');
  for (let count = 0; written < bytes; count++) {
    const [id, day] = [prose.id(), new Date((clock += 8 * 3_600_000)).toISOString().slice(0, 10)];
    transcript = join(folder, ...day.split('-'), `rollout-${day}T00-00-00-${id}.jsonl`);
    lines = [];
    record('session_meta', { id, cwd: WORKSPACE, source: 'cli' });
    work();
    if (count % EXTRACTED_EVERY === 0) Object.assign(writes, remember(id, transcript));
    append(transcript, `${lines.join('\n')}\n`);
  }
  return { writes, folder, grow: () => append(transcript, `${lines[message('user', 'Thanks.') - 1]}\n`) };
}
