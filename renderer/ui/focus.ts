const PATIENCE_MS = 5000;

/** Waits a frame, for an element that is about to be drawn. */
export const focusSoon = (selector: string): void =>
  void requestAnimationFrame(() => document.querySelector<HTMLElement>(selector)?.focus());

/** Passes the focus on to an element that is still loading, unless the user has moved it by then. */
export function passFocus(from: string, to: string, deadline = Date.now() + PATIENCE_MS): void {
  requestAnimationFrame(() => {
    if (!document.activeElement?.matches(from) || Date.now() > deadline) return;
    const target = document.querySelector<HTMLElement>(to);
    if (target) target.focus();
    else passFocus(from, to, deadline);
  });
}

/** Whether a dialog with a text field is open. Leaving it would throw away what was typed there. */
export const isFormOpen = (): boolean => document.querySelector('.dialog-body .text-field') !== null;

/** Whether keys that are pressed here go to a field, an editor or a terminal. */
export const isForText = (target: Element): boolean => target.closest('textarea, .text-field, .monaco-editor') !== null;

/** Whether a dialog, a menu or a list of suggestions lies over the window. */
export const isOverlayOpen = (): boolean => document.querySelector('.modal, .popup:not([data-closed])') !== null;
