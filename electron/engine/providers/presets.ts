export interface Preset {
  id: string;
  name: string;
  /** As `type` in crush.json. */
  type: string;
  baseUrl: string;
  /** Where its key is usually kept. Empty for a server on the user's own machine, which needs none. */
  keyVariables: string[];
}

const preset = (id: string, name: string, type: string, baseUrl: string, ...keyVariables: string[]): Preset => ({
  id,
  name,
  type,
  baseUrl,
  keyVariables,
});

export const PRESETS: readonly Preset[] = [
  preset('anthropic', 'Anthropic', 'anthropic', 'https://api.anthropic.com/v1', 'ANTHROPIC_API_KEY'),
  preset('openai', 'OpenAI', 'openai', 'https://api.openai.com/v1', 'OPENAI_API_KEY'),
  preset(
    'gemini',
    'Gemini',
    'openai-compat',
    'https://generativelanguage.googleapis.com/v1beta/openai',
    'GEMINI_API_KEY',
    'GOOGLE_API_KEY',
  ),
  preset('openrouter', 'OpenRouter', 'openrouter', 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY'),
  preset('deepseek', 'DeepSeek', 'openai-compat', 'https://api.deepseek.com/v1', 'DEEPSEEK_API_KEY'),
  preset('ollama', 'Ollama', 'openai-compat', 'http://localhost:11434/v1'),
  preset('lmstudio', 'LM Studio', 'openai-compat', 'http://localhost:1234/v1'),
  preset('llamacpp', 'llama.cpp', 'openai-compat', 'http://localhost:8080/v1'),
];

export const presetNamed = (id: string | undefined): Preset | undefined => PRESETS.find((each) => each.id === id);

export const presetAt = (url: URL): Preset | undefined =>
  PRESETS.find((each) => each.keyVariables.length > 0 && new URL(each.baseUrl).origin === url.origin);
