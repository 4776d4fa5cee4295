import type { Config, ConfigSource } from '#electron/engine/config/config.ts';

/** Settings given in code, for tests of the parts that use them. */
export function fixedConfig(config: Partial<Config> = {}, { trustsPrograms = false } = {}) {
  const listeners = new Set<() => void>();
  const source = {
    current: {
      providers: {},
      models: {},
      mcp: {},
      lsp: {},
      rules: [],
      env: {},
      scripts: [],
      hooks: [],
      isBroken: false,
      defaultMode: 'ask',
      disabledTools: [],
      bans: { add: [], lift: [] },
      contextPaths: [],
      skillsPaths: [],
      autoLsp: true,
      autoCompact: true,
      initializeAs: 'AGENTS.md',
      ...config,
    } satisfies Config,
    trustsPrograms,
    expand: (value) => Promise.resolve(value),
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  } satisfies ConfigSource;
  return Object.assign(source, {
    change(changes: Partial<Config>) {
      source.current = { ...source.current, ...changes };
      for (const listener of listeners) listener();
    },
  });
}
