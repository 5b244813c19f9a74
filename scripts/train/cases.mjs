// Labelled cases, and what Memblame finds in them. docs/ranker.md describes their format.
import fs from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { core } from './core.mjs';

/** A folder is one case, or a set of them. */
export function casesIn(folder) {
  const isCase = (path) => fs.existsSync(join(path, 'case.json'));
  const paths = isCase(folder) ? [folder] : fs.readdirSync(folder).map((name) => join(folder, name));
  return paths.filter(isCase).map((path) => {
    const { workspace, expect } = JSON.parse(fs.readFileSync(join(path, 'case.json'), 'utf8'));
    const name = basename(path);
    const configDir = resolve(path, 'claude');
    // A home folder that does not exist keeps this machine's own files out.
    const machine = { home: join(configDir, 'no-home'), env: {} };
    const request = {
      workspaces: [{ path: workspace, trusted: true }],
      configDir,
      settings: core.DEFAULT_SETTINGS,
    };
    return { name, author: name.split('-')[0], labels: expect, configDir, machine, request };
  });
}

/** The shortest statement on a label's line. */
export function statementFor({ file, line }, stores) {
  return stores
    .flatMap(({ entries }) => entries.flatMap((entry) => (entry.file === file ? entry.statements : [])))
    .filter((statement) => statement.line <= line && line <= statement.endLine)
    .sort((a, b) => a.endLine - a.line - (b.endLine - b.line))[0];
}

export function isLabelledEvidence(label, place, configDir) {
  return (label.evidence ?? []).some(
    ({ transcript, line }) => line === place?.line && resolve(configDir, transcript) === place.transcript,
  );
}

export async function reportOf({ request, machine }) {
  return (await core.audit(request, new core.AuditContext(undefined, machine))).report;
}

/** For each label that names a source: the statement's candidates, and which of them are right. */
export async function examplesOf({ name, author, labels, configDir, request, machine }) {
  const jobs = new core.JobRunner();
  const memory = core.readStores(core.locate({ ...machine, ...request }));
  const transcripts = await new core.AuditContext(undefined, machine).readTranscripts(
    memory,
    core.NO_CACHE,
    jobs,
  );
  const tracing = await core.searchTranscripts(memory.stores, transcripts, {
    jobs,
    keepsCandidates: () => true,
  });
  const traceOf = tracing.over(memory.stores);
  return labels.flatMap((label) => {
    const statement = label.source && statementFor(label, memory.stores);
    const trace = statement && traceOf(statement);
    // A copy's source lies in another session, so its own candidates teach nothing.
    if (!trace?.search || (label.evidence ?? []).some(({ transcript }) => isElsewhere(transcript, label)))
      return [];
    const candidates = trace.search.candidates
      .filter(({ features }) => features)
      .map((candidate) => ({
        ...candidate,
        hasSource: label.source.includes(candidate.source),
        isEvidence: isLabelledEvidence(label, candidate.at, configDir),
      }));
    return {
      name,
      author,
      label,
      text: statement.text,
      candidates,
      acceptsNone: label.source.includes('assistant'),
    };
  });
}

/** A subagent's transcript lies in a folder with its session's name. */
function isElsewhere(transcript, { written }) {
  const sessionOf = (path) => path.replace(/(?:\/subagents\/.*|\.jsonl)$/, '');
  return Boolean(written) && sessionOf(transcript) !== sessionOf(written.transcript);
}
