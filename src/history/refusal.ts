/**
 * Memblame declined to do something, or could not. The message is fit to show, as plain text:
 * it may hold a file's name.
 */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
