import { useCallback, useState } from 'react';
import { useChanges } from '#renderer/store/changes.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import { formatBytes } from '#shared/text.ts';

const CAPS = [0.5, 1, 2, 5, 10, 20].map((gigabytes) => gigabytes * 2 ** 30);

export function SnapshotSettings() {
  const revision = useChanges((changes) => changes.revision);
  const [chosenCap, setChosenCap] = useState<number>();
  const [isAsking, setAsking] = useState(false);
  const { value: usage, error } = useReply(
    useCallback(async () => ({ ...(await invoke('snapshots.usage')), revision }), [revision]),
  );
  const cap = chosenCap ?? usage?.cap;

  function changeCap(value: string) {
    setChosenCap(Number(value));
    invoke('snapshots.setCap', { bytes: Number(value) }).catch(toastError);
  }

  function clear() {
    setAsking(false);
    invoke('snapshots.clear').catch(toastError);
  }

  return (
    <SettingsSection
      title="Disk use"
      description="Copies of what edits and commands change, for the Changes tab and for rewinding. They are kept outside the project, and never touch its git history."
    >
      <SettingsRow
        label="In use for this project"
        description={error ?? (usage ? `${formatBytes(usage.bytes)} of ${formatBytes(usage.cap)}` : 'Measuring…')}
      >
        <Button disabled={!usage?.bytes} onClick={() => setAsking(true)}>
          Clear…
        </Button>
      </SettingsRow>
      <SettingsRow label="Disk cap for each project" description="Past it, the oldest copies are removed first.">
        {cap !== undefined && (
          <Select
            label="Disk cap"
            value={String(cap)}
            options={[...new Set([...CAPS, cap])].map((bytes) => ({ value: String(bytes), label: formatBytes(bytes) }))}
            onChange={changeCap}
          />
        )}
      </SettingsRow>
      {isAsking && (
        <Dialog
          size="small"
          title="Clear this project’s snapshots?"
          description="Your files and chats stay. The changes made so far can no longer be shown, reverted or rewound."
          onClose={() => setAsking(false)}
          footer={
            <>
              <Button onClick={() => setAsking(false)}>Cancel</Button>
              <Button variant="danger" onClick={clear}>
                Clear snapshots
              </Button>
            </>
          }
        />
      )}
    </SettingsSection>
  );
}
