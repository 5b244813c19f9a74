// A large report, cloned whole, would block the extension host at every key. So its entries and changes
// travel one by one, and only when they differ from the last look's. Both ends are here.
import { randomUUID } from 'node:crypto';
import { inSlices } from '../slices';
import type { WindowAudit } from './window-state';

export interface AuditDelta {
  /** The look as JSON, with an id in the place of each part. */
  readonly frame: string;
  /** The JSON of each part that the last parcel did not name. */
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

/** It must be given every parcel of its packer, in order. A part that has not changed stays the same object. */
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

/** The same look with each part swapped for something else. */
function withParts(audit: WindowAudit, swap: (part: object) => unknown): WindowAudit {
  const each = <T extends object>(parts: readonly T[]): T[] => parts.map(swap) as T[];
  const { report, review } = audit;
  return {
    ...audit,
    report: { ...report, stores: report.stores.map((store) => ({ ...store, entries: each(store.entries) })) },
    review: { ...review, changes: each(review.changes), logged: each(review.logged) },
  };
}
