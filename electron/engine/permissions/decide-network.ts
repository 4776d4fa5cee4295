// Requests by the fetch tool, and connections that leave the sandbox.
import { type GrantOffer, REGISTRIES, type RuleSubject, type Verdict } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import type { Connection } from '../../base/enclosure.ts';
import { isLoopback } from '../../base/loopback.ts';
import type { FetchEffect } from './effects.ts';
import { hostOffer } from './offers.ts';
import { allow, ask, type Policy, refuse } from './policy.ts';
import { findRule, onHost, onTool, verdictBy } from './rules.ts';

/** Many servers take their method from such a header. */
const METHOD_HEADER = /^x-(http-)?method(-override)?$/i;

const REGISTRIES_OFFER: GrantOffer = {
  label: 'connections to the usual package registries, and to the mirrors in your settings',
  subjects: [{ kind: 'connect', host: REGISTRIES }],
};

/** To a rule, this machine is `localhost`, however it is spelled. */
function withOneLocalName(url: URL): URL {
  return isLoopback(url) ? new URL(`${url.protocol}//localhost:${url.port}`) : url;
}

const ruleOn = ({ rules }: Policy, effect: 'allow' | 'deny', kind: 'host' | 'connect', url: URL) =>
  findRule(rules, effect, (subject) => {
    if (subject.kind !== kind) return false;
    const asHost: RuleSubject = {
      kind: 'host',
      host: subject.host.replace(/^(127\.0\.0\.1|\[::1\])(?=:|$)/, 'localhost'),
    };
    return onHost(withOneLocalName(url))(asHost);
  });

/** This machine's servers are told apart by their ports. Any other host is one party. */
function connectOffer(url: URL): GrantOffer {
  const host = isLoopback(url) ? `localhost:${url.port || (url.protocol === 'https:' ? 443 : 80)}` : url.hostname;
  return { label: `any connection to ${code(host, Infinity)}`, subjects: [{ kind: 'connect', host }] };
}

export function decideFetch(tool: string, effect: FetchEffect & { isChats?: boolean }, policy: Policy): Verdict {
  const { method = 'GET', headers = {}, body, redirectedBy } = effect;
  const url = URL.parse(effect.url);
  if (!url?.host) return refuse('default', `${code(effect.url)} is not a web address.`);
  const { rules, root } = policy;
  const denied = findRule(rules, 'deny', onHost(url));
  if (denied) return verdictBy(denied, policy);
  const onlyReads =
    ['GET', 'HEAD'].includes(method) &&
    body === undefined &&
    !Object.keys(headers).some((name) => METHOD_HEADER.test(name));
  // A server that was started before the switch to Plan can still change the project.
  if (effect.isChats && (onlyReads || policy.mode !== 'plan')) {
    return allow('harmless', "It goes to the chat's own server, in the sandbox.");
  }

  // A rule for fetching is about reading. One for connections lets any command send anything there already.
  const forReading = findRule(rules, 'allow', onHost(url)) ?? findRule(rules, 'allow', onTool(tool, root));
  const rule =
    (onlyReads ? forReading : undefined) ??
    (onlyReads || policy.mode !== 'plan' ? ruleOn(policy, 'allow', 'connect', url) : undefined);
  if (rule) return verdictBy(rule, policy);
  const request = onlyReads ? 'a request' : `a ${method} request, which may change something,`;
  const action = redirectedBy
    ? `${code(redirectedBy)} redirects${onlyReads ? '' : ` ${request}`}`
    : `It sends ${request}`;
  const offers = onlyReads ? [hostOffer(url)] : policy.mode === 'plan' ? [] : [connectOffer(url)];
  return { ...ask('default', `${action} to ${code(url.host)}.`), offers };
}

export function decideConnection({ host, port, isRegistry }: Connection, policy: Policy): Verdict {
  const url = new URL(`http://${host}:${port}`);
  const forRegistries = (subject: RuleSubject) =>
    isRegistry && subject.kind === 'connect' && subject.host === REGISTRIES;
  const rule =
    ruleOn(policy, 'deny', 'host', url) ??
    ruleOn(policy, 'allow', 'connect', url) ??
    findRule(policy.rules, 'allow', forRegistries);
  if (rule) return verdictBy(rule, policy);
  const reason = isRegistry
    ? `${code(host)} is a package registry.`
    : host === 'localhost'
      ? `Port ${port} belongs to a program outside the sandbox, such as a database of yours.`
      : `The command could send ${code(host)} anything that it can read.`;
  return { ...ask('default', reason), offers: [...(isRegistry ? [REGISTRIES_OFFER] : []), connectOffer(url)] };
}
