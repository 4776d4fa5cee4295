import { stripVTControlCharacters } from 'node:util';
import { provisionalTitle } from '#shared/call-title.ts';
import type { RunEvent } from '#shared/run-events.ts';
import { ellipsize } from '#shared/text.ts';

export type Printer = (event: RunEvent) => void;

const LINE_LENGTH = 240;

/** Nothing from a model or a tool may steer the terminal. Line feeds and tabs stay. */
const inert = (text: string) => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');

const oneLine = (text: string) => ellipsize(text.trim().replace(/\s+/g, ' '), LINE_LENGTH);

export const printLine = (text: string): void => void process.stdout.write(`${inert(text)}\n`);

export const printError = (text: string): void => void process.stderr.write(`${inert(text)}\n`);

/** JSON itself escapes the low control characters, but not the high ones, which some terminals obey too. */
export const printJson = (value: object): void => {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value).replace(/[\x7f-\x9f]/g, escape)}\n`);
};

function progressLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'start':
      return (
        event.worktree &&
        `Working in ${event.worktree.path}, on ${event.worktree.branch}. Bring it back with: lathe apply`
      );
    case 'call':
      return oneLine(`> ${event.name} ${provisionalTitle(event.arguments)}`);
    case 'result':
      return event.outcome === 'done' ? undefined : `  ${oneLine(`${event.name} ${event.outcome}: ${event.content}`)}`;
    case 'retry':
      return `${event.reason} Trying again in ${Math.ceil(event.wait_ms / 1000)} s.`;
    case 'compaction':
      return 'The earlier part of the chat was summarised.';
    case 'notice':
      return event.level === 'info' ? event.text : `${event.level}: ${event.text}`;
    default:
      return undefined;
  }
}

/** The answer goes to stdout. What the model says on its way there is progress, and is known as such by a call after it. */
export function createTextPrinter(): Printer {
  let reply = '';
  return (event) => {
    if (event.type === 'reply') reply += event.text;
    if (reply.trim() && event.type === 'call') printError(reply.trim());
    if (reply.trim() && event.type === 'end') process.stdout.write(`${inert(reply).trimEnd()}\n`);
    if (event.type === 'call') reply = '';
    const line = progressLine(event);
    if (line) printError(line);
  };
}
