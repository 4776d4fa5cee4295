// Keeps a click or a key that was meant for something else from answering a card that has just appeared.
import { type RefObject, useEffect, useEffectEvent, useState } from 'react';
import { COMMANDS } from '#shared/commands.ts';
import { isForText, isOverlayOpen } from '../ui/focus.ts';
import { matchesShortcut } from '../ui/keys.ts';
import { COMPOSER_ID } from './drafts.ts';

/** A click this soon after a card appears was meant for whatever was there before. */
const CLICK_DELAY_MS = 400;
/** A key needs no aim, so the card must have been in view for longer, with no typing elsewhere. */
const KEY_DELAY_MS = 700;

const MODIFIERS = new Set(['Control', 'Meta', 'Shift', 'Alt']);

/** Give these to the `shortcut` of the buttons that do the same. */
export const ANSWER_KEYS = { accept: 'CmdOrCtrl+Enter', decline: 'CmdOrCtrl+D' };

type KeyActions = Partial<Record<keyof typeof ANSWER_KEYS, () => unknown>>;

/** Each card on the page, oldest first, and whether the user has had time to see it. */
const cards = new Map<HTMLElement, boolean>();

const isCovered = (card: HTMLElement) => card.closest('[inert]') !== null || isOverlayOpen();

/** These keys only move the focus on the way to an answer, which is no typing. */
const leadsToCard = (event: KeyboardEvent) =>
  event.key === 'Tab' ||
  [COMMANDS['focus-approval'], COMMANDS['focus-composer']].some(({ shortcut }) => matchesShortcut(event, shortcut));

/**
 * Editors, terminals and fields keep their keys. The composer lends them while it is empty, and a review's diff lends
 * the one that allows it: there it would add a line to the proposal.
 */
function isKeyFor(card: HTMLElement, target: Element, name: keyof KeyActions): boolean {
  const all = [...cards.keys()];
  const focused = all.find((each) => each.contains(target));
  if (focused) return focused === card;
  const isInReview = name === 'accept' && target.matches('.review .monaco-editor :not(textarea, input)');
  return card === all[0] && (!isForText(target) || isInReview || target.matches(`#${COMPOSER_ID}:placeholder-shown`));
}

/**
 * Guards a card that asks the user something, and binds `ANSWER_KEYS` to `actions`. Key the card by its question, so
 * that the next one starts unseen. Returns a function that makes the props of a button that answers.
 */
export function useAnswerGuard(cardRef: RefObject<HTMLElement | null>, actions: KeyActions) {
  const [takesClicks, setTakesClicks] = useState(false);
  const act = useEffectEvent((name: keyof KeyActions) => actions[name]?.());

  useEffect(() => {
    const timer = setTimeout(() => setTakesClicks(true), CLICK_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);

  useEffect(() => {
    const card = cardRef.current;
    if (!card) return;
    let timer: ReturnType<typeof setTimeout>;
    const setSeen = (isSeen: boolean) => {
      cards.set(card, isSeen);
      card.dataset.seen = String(isSeen);
    };
    const waitAgain = () => {
      setSeen(false);
      clearTimeout(timer);
      timer = setTimeout(setSeen, KEY_DELAY_MS, true);
    };
    const onKeyDown = (event: KeyboardEvent) => {
      const target = event.target as Element;
      if (MODIFIERS.has(event.key)) return;
      // This key may be the one that uncovers the card.
      if (isCovered(card)) return waitAgain();
      const name = (['accept', 'decline'] as const).find((each) => matchesShortcut(event, ANSWER_KEYS[each]));
      if (name && !event.isComposing && isKeyFor(card, target, name)) {
        event.preventDefault();
        event.stopPropagation();
        if (cards.get(card) && !event.repeat) act(name);
        else waitAgain();
      } else if (!leadsToCard(event) && isForText(target) && !card.contains(target)) {
        waitAgain();
      }
    };
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener('keydown', onKeyDown, { signal, capture: true });
    addEventListener('pointerdown', () => isCovered(card) && waitAgain(), { signal, capture: true });
    addEventListener('focus', waitAgain, { signal });
    waitAgain();
    return () => {
      listening.abort();
      clearTimeout(timer);
      cards.delete(card);
    };
  }, [cardRef]);

  return (answer: () => unknown, isPossible = true) => ({
    'aria-disabled': !takesClicks || !isPossible,
    singleClick: true,
    onClick: () => takesClicks && isPossible && answer(),
  });
}
