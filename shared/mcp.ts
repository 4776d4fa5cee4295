export interface McpToolStatus {
  /** The server's own name for it. */
  name: string;
  /** What the model, allow lists and `disabled_tools` call it. */
  fullName: string;
  description: string;
  /** False when any setting turns it off. */
  enabled: boolean;
  /** Why the model is not offered a tool that is on. */
  problem?: string;
}

export interface McpServerStatus {
  name: string;
  state: 'disabled' | 'connecting' | 'connected' | 'failed' | 'untrusted';
  /** Absent for a server that has not asked who the user is. */
  signIn?: 'needed' | 'waiting' | 'done';
  /** The program, or the URL's host. Never the arguments or the path, which may hold a key. */
  target: string;
  scope: 'user' | 'project';
  error?: string;
  /** It was kept out of the project's folder, whose programs are not trusted yet. */
  startedOutside: boolean;
  hasResources: boolean;
  tools: McpToolStatus[];
}
