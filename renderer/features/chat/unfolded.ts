import { create } from 'zustand';

/** Kept outside the rows, which are unmounted once they scroll out of view. */
const useChoices = create<Record<string, boolean>>(() => ({}));

export function useUnfolded(id: string, byDefault = false): [boolean, () => void] {
  const isOpen = useChoices((choices) => choices[id] ?? byDefault);
  return [isOpen, () => useChoices.setState({ [id]: !isOpen })];
}
