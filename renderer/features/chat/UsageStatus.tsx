import { useChatStatus } from '#renderer/store/chats.ts';
import { StatusItem } from '#renderer/ui/StatusItem.tsx';
import { describeContext, describeCost } from './usage.ts';

export function UsageStatus() {
  const status = useChatStatus();
  if (!status?.context) return null;
  const context = describeContext(status.context);
  const cost = describeCost(status.cost);
  return (
    <>
      <StatusItem tone={context.isHigh ? 'warning' : 'neutral'} tooltip={context.detail}>
        {context.text}
      </StatusItem>
      <StatusItem tooltip={cost.detail}>{cost.text}</StatusItem>
    </>
  );
}
