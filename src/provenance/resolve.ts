import { doubted, isSupported, UNSUPPORTED, type Doubt, type Verdict } from './trace';

/** All that bears on one statement's source. */
export interface Grounds {
  /** From the candidates of the session that wrote it. */
  readonly own: Verdict;
  /** For a summary: the verdict on the statement of its entry that it restates. */
  readonly restated?: Verdict | undefined;
  /** The verdict on the earlier statement that it rewords or copies. */
  readonly inherited?: Verdict | undefined;
  /** For a warning of planted text: a tool really returned what its note quotes. */
  readonly planted?: Verdict | undefined;
  /** From the user's messages in earlier sessions, and their prompt history. */
  readonly saidEarlier?: Verdict | undefined;
  /** It repeats memory whose own source is not known. */
  readonly repeatsUnknown?: boolean;
  /** A gap that could hold the source. */
  readonly gap: Doubt | undefined;
}

/** Decides a source. Support comes first, then doubt, and only then the model's own word. */
export function resolve(grounds: Grounds): Verdict {
  const { own, restated, inherited, planted, saidEarlier, repeatsUnknown, gap } = grounds;
  const parents = [inherited, restated].filter((verdict) => verdict !== undefined);
  // A weak match with some output does not outweigh being a copy.
  const weak = own.source === 'user' || parents.length === 0 ? own : undefined;
  const support =
    directSupport(grounds) ?? [inherited, weak, planted, saidEarlier].find((one) => one && isSupported(one));
  if (support) return support;

  const unknown = (parents.length > 0 ? parents : [own]).find(({ source }) => source === 'unknown');
  if (unknown) return unknown;
  if (repeatsUnknown && parents.length === 0) return doubted('earlier-memory');
  if (gap) return doubted(gap);

  // A summary says nothing that the statement which it restates does not, and that has been through the gate.
  const gated = restated ? [restated] : [own, inherited, saidEarlier];
  const possibleSource = gated
    .map((verdict) => verdict?.possibleSource ?? verdict?.evidence[0])
    .find(Boolean);
  return { ...UNSUPPORTED, lineage: (restated ?? inherited ?? own).lineage, possibleSource };
}

/** The support that outranks all other grounds, which then need not be gathered. */
export function directSupport({ own, restated }: Pick<Grounds, 'own' | 'restated'>): Verdict | undefined {
  if (restated?.source === 'user') return restated;
  // Between two weak matches, the user's word comes before a tool's.
  const hasNoRival = !restated || (restated.source === 'tool_result' && !isFirm(restated));
  if (own.source === 'user' && (isFirm(own) || hasNoRival)) return own;
  if (restated?.source === 'tool_result') return restated;
  return isFirm(own) ? own : undefined;
}

/** Supported by more than a weak match. */
export function isFirm(verdict: Verdict): boolean {
  return isSupported(verdict) && verdict.evidence[0]?.strength !== 'likely';
}
