import { useConfigList, useConfigStatus } from '#renderer/store/config.ts';
import { openSettings } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { SettingsRow, SettingsSection } from '#renderer/ui/Settings.tsx';
import type { ConfigProblem, ConfigStatus, SetupEntry } from '#shared/config.ts';
import { FileProblem } from './FileProblems.tsx';
import { fileLabel } from './wording.ts';

const SECTIONS: { kind: SetupEntry['kind']; title: string; description: string; empty: string }[] = [
  {
    kind: 'hook',
    title: 'Hooks',
    description: 'Your own commands, run before and after calls, on each message, and when the model has finished.',
    empty: 'No hooks. They go under "hooks" in crush.json.',
  },
  {
    kind: 'command',
    title: 'Commands',
    description: 'Command files, skills and MCP prompts. Type `/` in the message box to send one.',
    empty: 'No commands. They are Markdown files in .claude/commands or .crush/commands.',
  },
  {
    kind: 'script',
    title: 'crushrc',
    description: 'Settings written in bash. They override the crush.json beside them, which is where Settings saves.',
    empty: 'No crushrc.',
  },
  {
    kind: 'server',
    title: 'Servers in .mcp.json',
    description: 'The MCP servers that the project shares with other tools.',
    empty: 'No servers in .mcp.json.',
  },
  {
    kind: 'variable',
    title: 'Variables',
    description: 'Set for the model’s commands, your hooks and servers, and the providers.',
    empty: 'No variables. They go under "env" in crush.json.',
  },
];

function sectionOf({ file, cause }: ConfigProblem): SetupEntry['kind'] {
  if (file.endsWith('crushrc')) return 'script';
  if (file.endsWith('.mcp.json')) return 'server';
  return cause.startsWith('"env') ? 'variable' : 'hook';
}

function SetupRow({ entry, status }: { entry: SetupEntry; status: ConfigStatus }) {
  const { name, detail, file, waitsForTrust } = entry;
  const description = (
    <>
      {entry.kind === 'command' || entry.kind === 'script' ? (
        <div>{detail}</div>
      ) : (
        detail && <pre className="trust-details">{detail}</pre>
      )}
      From {fileLabel(file, status)}
    </>
  );
  return (
    <SettingsRow label={<span>{name}</span>} description={description}>
      {waitsForTrust && (
        <Button size="small" onClick={() => openSettings('trust')}>
          Waits for trust
        </Button>
      )}
    </SettingsRow>
  );
}

export function SetupSettings() {
  const status = useConfigStatus();
  const { list, error } = useConfigList('config.setup');
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!status || !list) return <Loading />;
  return SECTIONS.map(({ kind, empty, ...heading }) => {
    const entries = list.filter((entry) => entry.kind === kind);
    return (
      <SettingsSection key={kind} {...heading}>
        {[...status.problems, ...status.notes]
          .filter((problem) => sectionOf(problem) === kind)
          .map((problem) => (
            <FileProblem key={problem.message} problem={problem} status={status} />
          ))}
        {entries.map((entry, index) => (
          <SetupRow key={index} entry={entry} status={status} />
        ))}
        {entries.length === 0 && <SettingsRow label={<span className="faint">{empty}</span>} />}
      </SettingsSection>
    );
  });
}
