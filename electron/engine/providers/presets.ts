// The services that need no address in crush.json, under the ids that Crush gives them.
import type { Repair } from './repairs.ts';

export interface Preset {
  id: string;
  name: string;
  /** As `type` in crush.json. */
  type: string;
  /** Empty where each customer has an address of their own. */
  baseUrl: string;
  /** Where its key is usually kept. Empty for a server on the user's own machine, which needs none. */
  keyVariables: string[];
  /** Names another address, as in Crush. */
  addressVariable?: string;
  /** The model to use when crush.json names none. */
  defaultModel?: string;
  /** Its name in the model catalog, if that differs from its id. */
  catalogId?: string;
  /** What it is known to need, which saves the refused request that would show it. */
  repairs?: Repair[];
}

type Row = [
  id: string,
  name: string,
  baseUrl: string,
  keyVariables: string,
  defaultModel?: string,
  more?: Partial<Preset>,
];

// oxfmt-ignore
const ROWS: Row[] = [
  ['anthropic', 'Anthropic', 'https://api.anthropic.com/v1', 'ANTHROPIC_API_KEY', 'claude-sonnet-5-6', { type: 'anthropic', addressVariable: 'ANTHROPIC_API_ENDPOINT' }],
  ['openai', 'OpenAI', 'https://api.openai.com/v1', 'OPENAI_API_KEY', 'gpt-6.2-sol', { type: 'openai', addressVariable: 'OPENAI_API_ENDPOINT' }],
  ['gemini', 'Gemini', 'https://generativelanguage.googleapis.com/v1beta/openai', 'GEMINI_API_KEY GOOGLE_API_KEY', 'gemini-pro-latest', { catalogId: 'google', repairs: ['openapi-schemas'] }],
  ['openrouter', 'OpenRouter', 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY', 'anthropic/claude-sonnet-5.6', { type: 'openrouter' }],
  ['deepseek', 'DeepSeek', 'https://api.deepseek.com/v1', 'DEEPSEEK_API_KEY', 'deepseek-v4-pro', { repairs: ['add-reasoning-content'] }],
  ['ollama', 'Ollama', 'http://localhost:11434/v1', ''],
  ['lmstudio', 'LM Studio', 'http://localhost:1234/v1', ''],
  ['llamacpp', 'llama.cpp', 'http://localhost:8080/v1', ''],
  ['aihubmix', 'AIHubMix', 'https://aihubmix.com/v1', 'AIHUBMIX_API_KEY', 'gpt-5'],
  ['alibaba-singapore', 'Alibaba (Singapore)', 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', 'ALIBABA_SINGAPORE_API_KEY', 'qwen3.6-plus'],
  ['alibaba-us', 'Alibaba (US)', 'https://dashscope-us.aliyuncs.com/compatible-mode/v1', 'ALIBABA_US_API_KEY', 'deepseek-v4-pro-us'],
  ['atlascloud', 'Atlas Cloud', 'https://api.atlascloud.ai/v1', 'ATLASCLOUD_API_KEY', 'zai-org/glm-5.2'],
  ['avian', 'Avian', 'https://api.avian.io/v1', 'AVIAN_API_KEY', 'moonshotai/kimi-k2.5'],
  ['azure', 'Azure', '', 'AZURE_OPENAI_API_KEY', undefined, { type: 'azure', addressVariable: 'AZURE_OPENAI_API_ENDPOINT' }],
  ['baseten', 'Baseten', 'https://inference.baseten.co/v1', 'BASETEN_API_KEY', 'zai-org/GLM-5.4'],
  ['bedrock', 'Bedrock', 'https://bedrock-mantle.us-east-1.api.aws/anthropic/v1', 'AWS_BEARER_TOKEN_BEDROCK', 'us.anthropic.claude-sonnet-5-5', { type: 'bedrock', catalogId: 'amazon-bedrock' }],
  ['bedrock-europe', 'Bedrock (Europe)', 'https://bedrock-mantle.eu-west-1.api.aws/anthropic/v1', 'AWS_BEARER_TOKEN_BEDROCK', 'eu.anthropic.claude-sonnet-5-5', { type: 'bedrock', catalogId: 'amazon-bedrock' }],
  ['cerebras', 'Cerebras', 'https://api.cerebras.ai/v1', 'CEREBRAS_API_KEY', 'gpt-oss-120b'],
  ['chutes', 'Chutes', 'https://llm.chutes.ai/v1', 'CHUTES_API_KEY', 'moonshotai/Kimi-K2.6-TEE'],
  ['cortecs', 'Cortecs', 'https://api.cortecs.ai/v1', 'CORTECS_API_KEY', 'qwen3-coder-30b-a3b-instruct'],
  ['fireworks', 'Fireworks', 'https://api.fireworks.ai/inference/v1', 'FIREWORKS_API_KEY', 'accounts/fireworks/models/glm-5p3'],
  ['groq', 'Groq', 'https://api.groq.com/openai/v1', 'GROQ_API_KEY', 'openai/gpt-oss-120b'],
  ['huggingface', 'Hugging Face', 'https://router.huggingface.co/v1', 'HF_TOKEN', 'zai-org/GLM-5.3'],
  ['ionet', 'io.net', 'https://api.intelligence.io.solutions/api/v1', 'IONET_API_KEY', 'moonshotai/Kimi-K2.5'],
  ['kimi-coding', 'Kimi Coding', 'https://api.kimi.com/coding/v1', 'KIMI_CODING_API_KEY', 'k3', { type: 'anthropic' }],
  ['minimax', 'MiniMax', 'https://api.minimax.io/anthropic/v1', 'MINIMAX_API_KEY', 'MiniMax-M4', { type: 'anthropic' }],
  ['minimax-china', 'MiniMax (China)', 'https://api.minimaxi.com/anthropic/v1', 'MINIMAX_API_KEY', 'MiniMax-M4', { type: 'anthropic', catalogId: 'minimax-cn' }],
  ['mistral', 'Mistral', 'https://api.mistral.ai/v1', 'MISTRAL_API_KEY', 'mistral-medium-latest', { repairs: ['alternate-roles'] }],
  ['moonshot', 'Moonshot', 'https://api.moonshot.ai/v1', 'MOONSHOT_API_KEY', 'kimi-k3', { catalogId: 'moonshotai', repairs: ['add-reasoning-content'] }],
  ['nebius', 'Nebius', 'https://api.tokenfactory.nebius.com/v1', 'NEBIUS_API_KEY', 'moonshotai/Kimi-K2.5'],
  ['neuralwatt', 'Neuralwatt', 'https://api.neuralwatt.com/v1', 'NEURALWATT_API_KEY', 'glm-5.2'],
  ['opencode-zen', 'OpenCode Zen', 'https://opencode.ai/zen/v1', 'OPENCODE_API_KEY', 'claude-sonnet-5-6', { catalogId: 'opencode' }],
  ['opencode-go', 'OpenCode Go', 'https://opencode.ai/zen/go/v1', 'OPENCODE_API_KEY', 'glm-5.4'],
  ['pioneer', 'Pioneer', 'https://api.pioneer.ai/v1', 'PIONEER_API_KEY', 'claude-opus-4-6'],
  ['qiniucloud', 'Qiniu Cloud', 'https://api.qnaigc.com/v1', 'QINIUCLOUD_API_KEY', 'minimax/minimax-m2.5'],
  ['scaleway', 'Scaleway', 'https://api.scaleway.ai/v1', 'SCW_SECRET_KEY', 'qwen3.6-35b-a3b'],
  ['synthetic', 'Synthetic', 'https://api.synthetic.new/openai/v1', 'SYNTHETIC_API_KEY', 'syn:large:text'],
  ['together', 'Together', 'https://api.together.ai/v1', 'TOGETHER_API_KEY', 'zai-org/GLM-5.3'],
  ['venice', 'Venice', 'https://api.venice.ai/api/v1', 'VENICE_API_KEY', 'claude-fable-5'],
  ['vercel', 'Vercel AI Gateway', 'https://ai-gateway.vercel.sh/v1', 'AI_GATEWAY_API_KEY VERCEL_API_KEY', 'anthropic/claude-sonnet-5.6', { type: 'vercel', catalogId: 'vercel-ai-gateway' }],
  ['xai', 'xAI', 'https://api.x.ai/v1', 'XAI_API_KEY', 'grok-4.7', { repairs: ['plain-schemas'] }],
  ['zai', 'Z.ai', 'https://api.z.ai/api/coding/paas/v4', 'ZAI_API_KEY', 'glm-5.4'],
  ['zhipu', 'Zhipu', 'https://open.bigmodel.cn/api/paas/v4', 'ZHIPU_API_KEY', 'glm-4.7'],
  ['zhipu-coding', 'Zhipu Coding', 'https://open.bigmodel.cn/api/coding/paas/v4', 'ZHIPU_API_KEY', 'glm-5.4', { catalogId: 'zai-coding-cn' }],
];

export const PRESETS: readonly Preset[] = ROWS.map(([id, name, baseUrl, variables, defaultModel, more]) => ({
  id,
  name,
  type: 'openai-compat',
  baseUrl,
  keyVariables: variables.split(' ').filter(Boolean),
  defaultModel,
  ...more,
}));

export const presetNamed = (id: string | undefined): Preset | undefined => PRESETS.find((each) => each.id === id);

export const isLocalPreset = (preset: Preset | undefined): boolean => preset?.keyVariables.length === 0;

/** The hosted service at this address, whatever crush.json calls it. */
export function presetAt(url: URL): Preset | undefined {
  if (url.protocol !== 'https:') return undefined;
  if (/\.(openai|ai|cognitiveservices)\.azure\.com$/.test(url.host)) return presetNamed('azure');
  if (/^bedrock-mantle\.[\w-]+\.api\.aws$/.test(url.host)) return presetNamed('bedrock');
  const atHost = PRESETS.filter(({ baseUrl }) => baseUrl.startsWith(`${url.origin}/`));
  return atHost.find(({ baseUrl }) => baseUrl === url.origin + url.pathname) ?? atHost[0];
}
