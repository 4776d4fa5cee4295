import { useCallback, useEffect, useState } from 'react';
import type { WorkspaceFile } from '#renderer/store/file-edits.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { useLastReply } from '#renderer/store/use-reply.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';

const TYPING_PAUSE_MS = 500;

/** The file's problems, with the text that they were found in. Another file's change, at a `revision`, may add some. */
export function useDiagnostics(
  file: WorkspaceFile,
  text: string,
  isEdited: boolean,
  revision: number,
): { text: string; report?: DiagnosticsReport } | undefined {
  const [settled, setSettled] = useState({ text, isEdited });
  useEffect(() => {
    const settle = () =>
      setSettled((old) => (old.text === text && old.isEdited === isEdited ? old : { text, isEdited }));
    const timer = setTimeout(settle, isEdited ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [text, isEdited]);
  return useLastReply(
    useCallback(async () => {
      const report = await invoke('files.diagnostics', { ...file, text: settled.isEdited ? settled.text : undefined });
      return { text: settled.text, report, revision };
    }, [file, settled, revision]),
  ).value;
}
