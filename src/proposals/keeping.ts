import { EMPTY_PLAN, type Plan } from '../edits/plan';

/** `stores` are those that the statements lie in. Without them, an undo in any workspace can reverse it. */
export function planKeep(ids: readonly string[], label: string, stores: readonly string[] = []): Plan {
  return { ...EMPTY_PLAN, label, stores: [...new Set(stores)], keep: [...new Set(ids)] };
}

export function planUnkeep(ids: readonly string[], label: string, stores: readonly string[] = []): Plan {
  return { ...EMPTY_PLAN, label, stores: [...new Set(stores)], unkeep: [...new Set(ids)] };
}
