import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'vite';

const at = (path: string) => join(import.meta.dirname, path);

/** These hold native code or programs, so they stay in node_modules. Everything else is bundled. */
const UNBUNDLED = ['electron', 'node-pty', '@vscode/ripgrep'];

const forNode = (build: UserConfig['build']): UserConfig => ({
  root: at('.'),
  ssr: { noExternal: true, external: UNBUNDLED },
  // jsonc-parser's `main` is a UMD file that a bundler cannot follow.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  build: { ssr: true, target: 'node24', minify: true, ...build },
});

const TARGETS: Record<string, UserConfig> = {
  main: forNode({
    outDir: at('dist/main'),
    rolldownOptions: {
      input: {
        main: at('electron/main.ts'),
        cli: at('electron/cli.ts'),
        'html-worker': at('electron/engine/tools/web/html-worker.ts'),
        'git-client': at('electron/engine/git/guard/git-client.ts'),
      },
      // One flat folder, so that every module finds the app's root the same way. CommonJS starts sooner than ES modules.
      output: { format: 'cjs', strict: true, entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' },
    },
  }),
  preload: forNode({
    outDir: at('dist/preload'),
    rolldownOptions: { input: at('electron/preload.ts'), output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
  }),
  renderer: {
    root: at('renderer'),
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      outDir: at('dist/renderer'),
      emptyOutDir: true,
      target: 'chrome146',
      chunkSizeWarningLimit: 5000,
      reportCompressedSize: false,
    },
  },
};

export default defineConfig(({ mode }) => ({ logLevel: 'warn', ...TARGETS[mode] }));
