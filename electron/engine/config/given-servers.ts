import type { ConfigSource, McpServerConfig } from './config.ts';

/** MCP servers that a front end brings along, such as an editor's own, by name. */
export type GivenServers = Record<
  string,
  Partial<Pick<McpServerConfig, 'type' | 'command' | 'args' | 'env' | 'url' | 'headers'>>
>;

/** They count as the user's own. One that the settings also name stays as the settings have it. */
export function withGivenServers(config: ConfigSource, given: GivenServers): ConfigSource {
  const origin = { kind: 'file', scope: 'user', file: "the editor's settings" } as const;
  const defaults = { args: [], env: {}, headers: {}, disabled: false, disabledTools: [], origin };
  const servers = Object.fromEntries(Object.entries(given).map(([name, server]) => [name, { ...defaults, ...server }]));
  // The front end has expanded these already, so a `$` in them is only a character.
  const literals = new Set(
    Object.values(servers).flatMap(({ command, env, headers }) => [command, ...Object.values({ ...env, ...headers })]),
  );
  return {
    get current() {
      return { ...config.current, mcp: { ...servers, ...config.current.mcp } };
    },
    get trustsPrograms() {
      return config.trustsPrograms;
    },
    onChange: (listener) => config.onChange(listener),
    expand: (value) => (literals.has(value) ? Promise.resolve(value) : config.expand(value)),
  };
}
