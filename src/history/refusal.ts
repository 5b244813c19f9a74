/**
 * Memblame declined to do something, or could not. The message is meant for the user. Show it as plain text,
 * since it may contain a file name.
 */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
