// A scripted model. It reads a prompt as a model would, and answers by a table.
/* global module, require */
/* eslint-disable @typescript-eslint/no-require-imports -- an editor extension loads it too */
// As a command, it takes a JSON file of the form { answers, log }, and appends each prompt to `log`.

/**
 * `answers` maps some words of a statement to its answer: "none", "unsure", the fields of a raw answer, or words
 * to quote from whichever of its passages has them. Other statements get "none".
 */
function replyTo(prompt, answers = {}) {
  const passages = new Map(
    [...prompt.matchAll(/^(P\d+): .*\n(?:In reply to: (.*)\n)?(".*")$/gm)].map(([, id, question, text]) => [
      id,
      `${JSON.parse(question ?? '""')}\n${JSON.parse(text)}`,
    ]),
  );
  const replies = [...prompt.matchAll(/^(S\d+): (.*)\nIts passages: (.*)$/gm)].map(
    ([, statement, text, own]) => {
      const answer =
        Object.entries(answers).find(([words]) => JSON.parse(text).includes(words))?.[1] ?? 'none';
      if (answer === 'none' || answer === 'unsure') return { statement, passage: answer };
      const fields = typeof answer === 'string' ? { quote: answer } : answer;
      const passage = own.split(', ').find((id) => passages.get(id)?.includes(fields.from ?? fields.quote));
      return { statement, passage, ...fields };
    },
  );
  return JSON.stringify({ check: /check word is (\w+)/.exec(prompt)?.[1], answers: replies });
}

module.exports = { replyTo };

if (require.main === module) {
  const { appendFileSync, existsSync, readFileSync } = require('node:fs');
  const { answers, log, failFrom, failure } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
  const prompt = readFileSync(0, 'utf8');
  const earlier = existsSync(log) ? readFileSync(log, 'utf8').split('\n').length - 1 : 0;
  appendFileSync(log, `${JSON.stringify(prompt)}\n`);
  if (earlier + 1 >= failFrom) {
    console.error(failure);
    process.exitCode = 1;
  } else console.log(replyTo(prompt, answers));
}
