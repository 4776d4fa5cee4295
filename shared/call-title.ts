import { ellipsize } from './text.ts';

const TITLE_LENGTH = 200;

/** Names a call from its arguments, until its tool does, and for good if it never gets that far. */
export function provisionalTitle(json: string): string {
  try {
    const input = JSON.parse(json) as Record<string, unknown>;
    const values = [input.file_path, input.command, ...Object.values(input)];
    return ellipsize(values.find((value) => typeof value === 'string') ?? '', TITLE_LENGTH);
  } catch {
    // The call's result tells the model that its arguments are malformed.
    return '';
  }
}
