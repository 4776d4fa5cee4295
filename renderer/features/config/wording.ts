import type { ConfigProblem, ConfigStatus, Scope } from '#shared/config.ts';

export const SCOPES: { value: Scope; label: string }[] = [
  { value: 'user', label: 'Your settings' },
  { value: 'project', label: 'This project' },
];

const under = (folder: string, path: string) =>
  path.startsWith(folder) && /[/\\]/.test(path.charAt(folder.length)) ? path.slice(folder.length + 1) : undefined;

export function homePath(path: string, { home }: ConfigStatus): string {
  const rest = under(home, path);
  return rest === undefined ? path : `~/${rest}`;
}

export const fileLabel = (file: string, status: ConfigStatus): string =>
  under(status.root, file) ?? homePath(file, status);

export const placeLabel = ({ file, line }: ConfigProblem, status: ConfigStatus): string =>
  fileLabel(file, status) + (line ? `, line ${line}` : '');
