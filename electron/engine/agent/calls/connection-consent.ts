// Puts a sandboxed command's connections through the gate. A job outlives its turn, so its questions can too.
import { type ActivityEntry, briefVerdict, NETWORK_TOOL, type Verdict } from '#shared/permissions.ts';
import type { Connection, ConnectionConsent } from '../../../base/enclosure.ts';
import type { Turn } from '../turn.ts';
import { withNote } from './consent.ts';

const NOBODY = "It needs the user's permission, and nobody can answer in this run. `lathe.sandbox.hosts` allows hosts.";
const DENIED = 'The user denied it. Do not try it another way.';

const addressOf = ({ host, port }: Connection) => `${host}:${port}`;

/** An answer holds for the rest of the command, which may connect to one host many times. */
export function connectionConsent(turn: Turn, callId: string, command: string): ConnectionConsent {
  const { services, approvals } = turn;
  const { gate, canAsk } = services;
  const answers = new Map<string, Promise<string | undefined>>();
  const logged = new Set<string>();
  const judge = (connection: Connection) =>
    gate.judge({ tool: NETWORK_TOOL, effects: [{ kind: 'connect', ...connection }] }, turn.actor());

  function log(connection: Connection, verdict: Verdict, answer?: ActivityEntry['answer']): void {
    const title = addressOf(connection);
    if (logged.has(title)) return;
    logged.add(title);
    gate.activity.add({ tool: NETWORK_TOOL, title, verdict: briefVerdict(verdict), answer }, turn.actor().chatId);
  }

  async function ask(connection: Connection, verdict: Verdict, signal: AbortSignal): Promise<string | undefined> {
    const { host, port } = connection;
    const { reason, offers = [] } = verdict;
    const subject = { kind: 'connect', host, port, command } as const;
    const isSettled = async () => (await judge(connection)).outcome === 'allow';
    const question = { tool: NETWORK_TOOL, callIds: [callId], subject, reason, offers, isSettled };
    // It rejects only when the command has ended.
    const answer = canAsk ? await approvals.ask(question, signal).catch(() => undefined) : undefined;
    log(connection, verdict, answer ? (answer.kind === 'allow' ? 'allowed' : 'denied') : 'unanswered');
    if (!answer) return canAsk ? 'The command ended before the user answered.' : NOBODY;
    if (answer.kind === 'deny') return withNote(DENIED, answer.note);
    const offer = typeof answer.grant?.offer === 'number' && offers[answer.grant.offer];
    if (offer && answer.grant) {
      gate.grant(offer, answer.grant.lasts, turn.actor());
      await approvals.dropSettled();
    }
    return undefined;
  }

  return {
    isAllowed: async (connection) => (await judge(connection)).outcome === 'allow',
    async whyRefused(connection, signal) {
      const verdict = await judge(connection);
      if (verdict.outcome !== 'ask') {
        log(connection, verdict);
        return verdict.outcome === 'refuse' ? verdict.reason : undefined;
      }
      const answer = answers.get(addressOf(connection)) ?? ask(connection, verdict, signal);
      answers.set(addressOf(connection), answer);
      return answer;
    },
  };
}
