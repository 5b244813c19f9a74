// Cloning a large report would block the extension host at every keystroke. So its entries and changes
// are sent separately, and only when they differ from the previous audit's. Both ends are in this file.
import { randomUUID } from 'node:crypto';
import { inSlices } from '../slices';
import type { WindowAudit } from './window-state';

export interface AuditDelta {
  /** The audit as JSON, with an id in place of each entry and change. */
  readonly frame: string;
  /** The JSON of each entry or change that the previous delta did not have. */
  readonly parts: readonly (readonly [id: string, json: Uint8Array])[];
}

export class Packer {
  #ids = new Map<string, string>();
  readonly #jsons = new WeakMap<object, string>();

  pack(audit: WindowAudit): AuditDelta {
    const ids = new Map<string, string>();
    const parts: [string, Uint8Array][] = [];
    const frame = withParts(audit, (part) => {
      const json = this.#jsons.get(part) ?? JSON.stringify(part);
      this.#jsons.set(part, json);
      const known = ids.get(json) ?? this.#ids.get(json);
      const id = known ?? randomUUID();
      if (!known) parts.push([id, new TextEncoder().encode(json)]);
      ids.set(json, id);
      return id;
    });
    this.#ids = ids;
    return { frame: JSON.stringify(frame), parts };
  }
}

/** An unpacker needs every delta from its packer, in order. An unchanged part stays the same object. */
export class Unpacker {
  #parts = new Map<unknown, unknown>();

  async unpack({ frame, parts }: AuditDelta): Promise<WindowAudit> {
    const known = this.#parts;
    const decoder = new TextDecoder();
    await inSlices(parts, ([id, json]) => known.set(id, JSON.parse(decoder.decode(json))));
    this.#parts = new Map();
    return withParts(JSON.parse(frame) as WindowAudit, (id) => this.#parts.set(id, known.get(id)).get(id));
  }
}

/** A copy of the audit in which `swap` replaces each entry and change. */
function withParts(audit: WindowAudit, swap: (part: object) => unknown): WindowAudit {
  const each = <T extends object>(parts: readonly T[]): T[] => parts.map(swap) as T[];
  const { report, review } = audit;
  return {
    ...audit,
    report: { ...report, stores: report.stores.map((store) => ({ ...store, entries: each(store.entries) })) },
    review: { ...review, changes: each(review.changes), logged: each(review.logged) },
  };
}
