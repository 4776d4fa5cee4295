// Usage: update-model-catalog.mjs [VERSION]
// Writes resources/model-catalog.json from the data in @earendil-works/pi-ai. As a dependency, that package would
// bring some 100 MB of SDKs with it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { root } from './lib/run.mjs';

const PACKAGE = '@earendil-works/pi-ai';
const SERVICES = `amazon-bedrock anthropic azure baseten cerebras deepseek fireworks google groq huggingface kimi-coding
  minimax minimax-cn mistral moonshotai openai opencode opencode-go openrouter together vercel-ai-gateway xai zai
  zai-coding-cn`.split(/\s+/);
/** These serve each model at an address of its own. */
const ROUTED = /^opencode/;
const PROTOCOLS = new Map([
  ['anthropic-messages', 'anthropic'],
  ['openai-responses', 'responses'],
  ['openai-completions', 'chat'],
]);

const rates = z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() });
const modelSchema = z.object({
  id: z.string(),
  name: z.string(),
  api: z.string(),
  baseUrl: z.string(),
  reasoning: z.boolean(),
  input: z.array(z.string()),
  contextWindow: z.number(),
  maxTokens: z.number(),
  cost: rates.extend({ tiers: z.array(rates.extend({ inputTokensAbove: z.number() })).optional() }),
  thinkingLevelMap: z.record(z.string(), z.string().nullable()).default({}),
  compat: z.object({ forceAdaptiveThinking: z.boolean(), supportsReasoningEffort: z.boolean() }).partial().default({}),
});
const fileSchema = z.record(z.string(), z.record(z.string(), z.looseObject({ type: z.string() })));

/**
 * A level that the map leaves out has its usual name, if it is one of the three that most models take.
 * @param {z.infer<typeof modelSchema>} model
 */
function effortsOf({ reasoning, compat, thinkingLevelMap }) {
  if (!reasoning || compat.supportsReasoningEffort === false) return [];
  /** @type {Record<string, string | null | undefined>} */
  const levels = { low: 'low', medium: 'medium', high: 'high', ...thinkingLevelMap };
  return [
    ...new Set(['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'].flatMap((name) => levels[name] ?? [])),
  ];
}

/**
 * @param {string} service
 * @param {z.infer<typeof modelSchema>} model
 */
function entryOf(service, model) {
  const protocol = PROTOCOLS.get(model.api);
  const thinks = protocol === 'anthropic' && model.reasoning;
  return {
    id: model.id,
    name: model.name,
    contextWindow: model.contextWindow,
    maxTokens: model.maxTokens,
    canReason: model.reasoning,
    efforts: effortsOf(model),
    takesImages: model.input.includes('image'),
    thinkingTypes: thinks ? [model.compat.forceAdaptiveThinking ? 'adaptive' : 'enabled'] : undefined,
    // No price stands for an unknown one too.
    price: model.cost.input > 0 ? model.cost : undefined,
    route: protocol && ROUTED.test(service) ? { protocol, baseUrl: model.baseUrl } : undefined,
  };
}

const folder = mkdtempSync(join(tmpdir(), 'lathe-catalog-'));
try {
  const wanted = `${PACKAGE}@${process.argv[2] ?? 'latest'}`;
  const archive = execFileSync('npm', ['pack', '--silent', wanted], { cwd: folder, encoding: 'utf8' }).trim();
  execFileSync('tar', ['-xf', archive], { cwd: folder });
  const sections = SERVICES.map((service) => {
    const text = readFileSync(join(folder, `package/dist/providers/data/${service}.json`), 'utf8');
    const models = Object.values(fileSchema.parse(JSON.parse(text)))
      .flatMap((group) => Object.values(group))
      .filter(({ type }) => type === 'chat')
      .map((model) => modelSchema.parse(model));
    const addresses = JSON.stringify([...new Set(models.map(({ baseUrl }) => baseUrl))]);
    const lines = models.map((model) => JSON.stringify(entryOf(service, model)));
    return `"${service}": {"addresses": ${addresses}, "models": [\n${lines.join(',\n')}\n]}`;
  });
  const source = `${PACKAGE} ${/(\d[\w.-]*)\.tgz$/.exec(archive)?.[1]}, MIT licence`;
  const json = `{"source": "${source}", "services": {\n${sections.join(',\n')}\n}}\n`;
  writeFileSync(join(root, 'resources/model-catalog.json'), json);
} finally {
  rmSync(folder, { recursive: true });
}
