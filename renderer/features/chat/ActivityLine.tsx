import { useEffect, useState } from 'react';
import { Dot } from '#renderer/ui/Badge.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import type { ChatStatus } from '#shared/chat.ts';

const LABELS = { idle: '', working: 'Working', compacting: 'Summarising the chat', waiting: 'Waiting for you' };

function RetryCountdown({ attempt, attempts, at, reason }: NonNullable<ChatStatus['retry']>) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((at - now) / 1000);
  const when = seconds > 0 ? `in ${seconds} s` : 'now';
  return <Notice tone="warning">{`${reason}\nTrying again ${when} (${attempt} of ${attempts}).`}</Notice>;
}

export const ActivityLine = ({ status: { activity, retry } }: { status: ChatStatus }) => (
  <div className="activity">
    {retry && <RetryCountdown {...retry} />}
    <p aria-live="polite">
      {activity === 'waiting' ? <Dot tone="warning" /> : activity !== 'idle' && <Spinner />}
      {LABELS[activity]}
    </p>
  </div>
);
