import type { Tone } from '#renderer/ui/theme.ts';
import type { McpServerStatus } from '#shared/mcp.ts';
import { countOf } from '#shared/text.ts';

/** A server's state in a few words. */
export function describeState({ state, signIn, tools }: McpServerStatus): { text: string; tone: Tone } {
  if (state === 'disabled') return { text: 'Off', tone: 'neutral' };
  if (signIn === 'waiting') return { text: 'Waiting for the browser', tone: 'accent' };
  if (signIn === 'needed') return { text: 'Needs sign-in', tone: 'warning' };
  if (state === 'connecting') return { text: 'Connecting', tone: 'neutral' };
  if (state === 'untrusted') return { text: 'Waits for trust', tone: 'warning' };
  if (state === 'failed') return { text: 'Failed', tone: 'danger' };
  const offered = tools.filter(({ enabled, problem }) => enabled && !problem).length;
  return { text: `${offered < tools.length ? `${offered} of ` : ''}${countOf(tools.length, 'tool')}`, tone: 'success' };
}
