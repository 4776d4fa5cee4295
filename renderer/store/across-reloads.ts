import type { StoreApi } from 'zustand';

const SAVE_DELAY_MS = 200;

/** Keeps a store's state for as long as the window is open: its page is loaded anew after a crash. */
export function keepAcrossReloads<State>(
  store: StoreApi<State>,
  key: string,
  partOf: (state: State) => Partial<State>,
): void {
  const saved = sessionStorage.getItem(key);
  if (saved) store.setState(JSON.parse(saved) as Partial<State>);
  let timer: number | undefined;
  function save(): void {
    timer = undefined;
    try {
      sessionStorage.setItem(key, JSON.stringify(partOf(store.getState())));
    } catch {
      // It is past the storage's quota, and an older state must not come back in its place.
      sessionStorage.removeItem(key);
    }
  }
  store.subscribe(() => (timer ??= setTimeout(save, SAVE_DELAY_MS)));
  addEventListener('beforeunload', save);
}
