import { useEffect, useState } from 'react';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Checkbox } from '#renderer/ui/Switch.tsx';
import type { McpServerStatus } from '#shared/mcp.ts';

export function ToolList({ server }: { server: McpServerStatus }) {
  const { name, tools } = server;
  const toggle = (tool: string, enabled: boolean) =>
    void invoke('mcp.setToolEnabled', { name, tool, enabled }).catch(toastError);
  if (tools.length === 0) {
    return (
      <p className="faint">{server.state === 'connected' ? 'It has no tools.' : 'Its tools show once it connects.'}</p>
    );
  }
  return (
    <ul className="mcp-tools" aria-label={`Tools of ${name}`}>
      {tools.map((tool) => (
        <li key={tool.name}>
          <label title={`${tool.fullName}\n\n${tool.description}`}>
            <Checkbox label={tool.name} checked={tool.enabled} onChange={(enabled) => toggle(tool.name, enabled)} />
            <code className="truncate">{tool.name}</code>
            <span className={tool.problem ? 'mcp-tool-problem' : 'faint truncate'}>
              {tool.problem ?? tool.description}
            </span>
          </label>
        </li>
      ))}
    </ul>
  );
}

/** Starts at its end, where the cause of a failure is. */
export const LogText = ({ label, text }: { label: string; text: string }) =>
  text.trim() && (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls, so the keyboard must reach it.
    <section className="mcp-log" aria-label={label} tabIndex={0}>
      <pre>{text.trim()}</pre>
    </section>
  );

export function ServerLog({ server }: { server: McpServerStatus }) {
  const [log, setLog] = useState('');
  useEffect(() => {
    // It fails only when the server has just been removed.
    invoke('mcp.log', { name: server.name }).then(setLog, () => setLog(''));
  }, [server]);
  return <LogText label={`Output of ${server.name}`} text={log} />;
}
