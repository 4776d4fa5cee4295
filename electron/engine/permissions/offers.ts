// What "Allow all" may cover.
import { dirname } from 'node:path';
import type { GrantOffer } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import { displayPath, isInside } from '../../base/paths.ts';
import { holdsSecrets, type Policy } from './policy.ts';

export const list = (items: string[]) => [items.slice(0, -1).join(', '), items.at(-1)].filter(Boolean).join(' and ');

export const distinct = (offers: GrantOffer[]) => [...new Map(offers.map((offer) => [offer.label, offer])).values()];

const pathOffer = (label: string, tool: 'view' | 'edit', path: string): GrantOffer => ({
  label,
  subjects: [{ kind: 'path', tool, path }],
});

const named = (path: string, { root }: Policy, suffix = '') => code(displayPath(root, path) + suffix, Infinity);

/** A folder that holds the project, such as the home folder, is too much for one click. */
export const isModest = (folder: string, { root }: Policy) =>
  !isInside(folder, root) && dirname(dirname(folder)) !== dirname(folder);

export function readOffers(tool: string, path: string, policy: Policy): GrantOffer[] {
  if (holdsSecrets(path, policy)) return [pathOffer(`reading ${named(path, policy)}`, 'view', path)];
  const offers = isModest(path, policy) ? [pathOffer(`reading ${named(path, policy)}`, 'view', path)] : [];
  const folder = dirname(path);
  if (tool === 'view' && isModest(folder, policy)) {
    offers.push(pathOffer(`reading under ${named(folder, policy, '/')}`, 'view', folder));
  }
  return offers;
}

export function writeOffers(path: string, folder: string | undefined, policy: Policy): GrantOffer[] {
  const offers: GrantOffer[] = [];
  const inProject = folder !== undefined && isInside(policy.root, folder);
  if (!inProject || folder === policy.root) offers.push(pathOffer(`edits to ${named(path, policy)}`, 'edit', path));
  if (folder && isModest(folder, policy))
    offers.push(pathOffer(`edits under ${named(folder, policy, '/')}`, 'edit', folder));
  if (inProject) offers.push(pathOffer('edits anywhere in this project', 'edit', policy.root));
  return offers;
}

export const hostOffer = ({ host }: URL): GrantOffer => ({
  label: `fetching from ${code(host, Infinity)}`,
  subjects: [{ kind: 'host', host }],
});

export const toolOffer = (tool: string): GrantOffer => ({
  label: `every call of ${code(tool, Infinity)} in this project`,
  subjects: [{ kind: 'tool', tool }],
});

/** Offers that each cover several verdicts, narrowest first. A verdict with fewer offers repeats its last. */
export function mergeOffers(each: GrantOffer[][]): GrantOffer[] {
  if (each.some((offers) => offers.length === 0)) return [];
  const merged = Array.from({ length: Math.max(0, ...each.map(({ length }) => length)) }, (_, level) => {
    const picks = distinct(each.flatMap((offers) => offers[level] ?? offers.at(-1) ?? []));
    return { label: list(picks.map(({ label }) => label)), subjects: picks.flatMap(({ subjects }) => subjects) };
  });
  return distinct(merged);
}
