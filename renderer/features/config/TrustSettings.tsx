import { useConfigStatus } from '#renderer/store/config.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Loading } from '#renderer/ui/EmptyState.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import { Switch } from '#renderer/ui/Switch.tsx';
import type { ConfigStatus, TrustItem } from '#shared/config.ts';
import { FileProblems } from './FileProblems.tsx';
import { fileLabel } from './wording.ts';

const trust = (ids: string[]) => void invoke('config.trust', { ids }).catch(toastError);
const revoke = (ids?: string[]) => void invoke('config.revoke', { ids }).catch(toastError);

function TrustRow({ item, status }: { item: TrustItem; status: ConfigStatus }) {
  const description = (
    <>
      {item.details.length > 0 && <pre className="trust-details">{item.details.join('\n')}</pre>}
      From {fileLabel(item.file, status)} · {item.trusted ? 'trusted' : 'not in use'}
    </>
  );
  return (
    <SettingsRow label={item.summary} description={description}>
      <Switch
        label={`Trust: ${item.summary}: ${item.details[0] ?? ''}`}
        checked={item.trusted}
        onChange={(trusted) => (trusted ? trust : revoke)([item.id])}
      />
    </SettingsRow>
  );
}

export function TrustSettings() {
  const status = useConfigStatus();
  if (!status) return <Loading />;
  const waiting = status.trust.filter(({ trusted }) => !trusted).map(({ id }) => id);
  const trustsAny = status.trustsPrograms || waiting.length < status.trust.length;
  return (
    <>
      <SettingsSection
        title="This project’s settings"
        description="A project’s settings can always forbid things. What allows or runs something waits for you, and waits again when it changes."
        actions={
          <>
            <Button disabled={!trustsAny} onClick={() => revoke()}>
              Revoke all
            </Button>
            <Button variant="primary" disabled={waiting.length === 0} onClick={() => trust(waiting)}>
              Trust all
            </Button>
          </>
        }
      >
        <FileProblems status={status} />
        {status.trust.map((item) => (
          <TrustRow key={item.id} item={item} status={status} />
        ))}
        {status.trust.length === 0 && (
          <SettingsRow label={<span className="faint">No setting needs your trust.</span>} />
        )}
      </SettingsSection>
      <SettingsSection title="This project’s programs">
        <SettingsRow
          label="Start servers that run the project’s code"
          description="Those installed inside the project, and those that run its build scripts, such as rust-analyzer. Until then, launchers such as npx start outside the project."
        >
          <Switch
            label="Trust this project’s programs"
            checked={status.trustsPrograms}
            onChange={(trusted) => void invoke('config.trustPrograms', { trusted }).catch(toastError)}
          />
        </SettingsRow>
      </SettingsSection>
    </>
  );
}
