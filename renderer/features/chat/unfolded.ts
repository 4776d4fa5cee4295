import { useCallback } from 'react';
import { create } from 'zustand';
import type { ReadRun } from './rows.ts';

/** Kept outside the rows, which are unmounted once they scroll out of view. */
const useChoices = create<Record<string, boolean>>(() => ({}));

export function useUnfolded(id: string, byDefault = false): [boolean, () => void] {
  const isOpen = useChoices((choices) => choices[id] ?? byDefault);
  return [isOpen, () => useChoices.setState({ [id]: !isOpen })];
}

/** A run grows at both ends, so its choice is noted on what was its last item at the time. */
const runKey = (itemId = '') => `run to ${itemId}`;

export const setRunUnfolded = ({ items }: ReadRun, isOpen: boolean): void =>
  useChoices.setState({ [runKey(items.at(-1)?.id)]: isOpen });

/** Until the user chooses, a run is open if it holds a read that they have opened, or the item that a search found. */
export function useIsRunUnfolded(foundId?: string): (run: ReadRun) => boolean {
  const choices = useChoices();
  return useCallback(
    ({ items }) =>
      items.map(({ id }) => choices[runKey(id)]).findLast((choice) => choice !== undefined) ??
      items.some(({ id }) => id === foundId || choices[id]),
    [choices, foundId],
  );
}

/** Forgets that the user folded an item, or the run that it is in. */
export function forgetFolding(itemId: string, run?: ReadRun): void {
  const keys = new Set([itemId, ...(run?.items.map(({ id }) => runKey(id)) ?? [])]);
  const kept = Object.entries(useChoices.getState()).filter(([key, isOpen]) => isOpen || !keys.has(key));
  useChoices.setState(Object.fromEntries(kept), true);
}
