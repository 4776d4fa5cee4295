// A sandbox cannot keep a command from creating a crush.json or a .git. Until it is known that no command made one,
// whatever would obey it acts as if it were not there.

export interface Quarantine {
  /** Whether a command that is still running may have created this protected path. */
  holds(path: string): boolean;
  /** Finds out now about what it holds, if that can be done before the command ends. */
  settle(): Promise<void>;
}

const quarantines = new Set<Quarantine>();

/** Returns the function that lifts it. */
export function imposeQuarantine(quarantine: Quarantine): () => void {
  quarantines.add(quarantine);
  return () => quarantines.delete(quarantine);
}

export const isQuarantined = (path: string): boolean => quarantines.values().some((one) => one.holds(path));

export async function settleQuarantines(): Promise<void> {
  await Promise.all([...quarantines].map((one) => one.settle()));
}
