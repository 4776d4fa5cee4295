// What each command of a crushrc does to the settings, which have the shape of crush.json.
import type { JsonObject } from '#shared/json.ts';
import { eventNamed, readHooks } from '../hooks.ts';
import { quoted } from '../parse.ts';
import { fileSchema } from '../schema.ts';
import { applyFlags, booleanOf, FLAGS } from './flags.ts';

type Command = (settings: JsonObject, words: string[], note: (cause: string) => void) => void;

function tableAt(parent: JsonObject, ...path: string[]): JsonObject {
  return path.reduce((table, key) => {
    if (key === '__proto__') throw new Error(`Nothing can be called ${quoted(key)}.`);
    if (!Object.hasOwn(table, key)) table[key] = {};
    return table[key] as JsonObject;
  }, parent);
}

const listAt = <Item extends string | JsonObject>(table: JsonObject, key: string) => (table[key] ??= []) as Item[];

function isRemoval(verb: string | undefined, name: string | undefined, usage: string): boolean {
  if (!/^(add|remove|rm)$/.test(verb ?? '') || !name || name.startsWith('--')) throw new Error(`Write: ${usage}`);
  return verb !== 'add';
}

const entryCommand =
  (command: 'provider' | 'mcp' | 'lsp', ...section: string[]): Command =>
  (settings, [verb, name = '', ...flags], note) => {
    if (isRemoval(verb, name, `${command} add|remove NAME`)) delete tableAt(settings, ...section)[name];
    else applyFlags(tableAt(settings, ...section, name), FLAGS[command], flags, note);
  };

const model: Command = (settings, [verb = '', name = '', ...flags], note) => {
  const usage = 'model add|remove|large|small PROVIDER/ID';
  const [, provider, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (!provider || !id) throw new Error(`Write: ${usage}`);
  if (verb === 'large' || verb === 'small') {
    applyFlags(Object.assign(tableAt(settings, 'models', verb), { provider, model: id }), FLAGS.choice, flags, note);
    return;
  }
  const added = isRemoval(verb, name, usage) ? [] : [applyFlags({ id }, FLAGS.model, flags, note)];
  const entry = tableAt(settings, 'providers', provider);
  entry.models = [...listAt<JsonObject>(entry, 'models').filter((other) => other.id !== id), ...added];
};

const hook: Command = (settings, [verb, name = '', ...flags], note) => {
  const removes = isRemoval(verb, name, 'hook add|remove EVENT');
  const given = applyFlags({}, FLAGS.hook, flags, note);
  const { data, error } = fileSchema.safeParse({ hooks: { [name]: [given] } }, { jitless: true });
  if (error) throw new Error('--matcher takes a regular expression.');
  if (!removes) for (const { cause } of readHooks(data.hooks).faults) note(cause);
  const event = eventNamed(name);
  if (!event) return;
  const table = tableAt(settings, 'hooks');
  const hooks = listAt<JsonObject>(table, event);
  table[event] = removes ? hooks.filter((other) => given.name && other.name !== given.name) : [...hooks, given];
};

const permissions: Command = (settings, [verb, ...tools]) => {
  if ((verb !== 'allow' && verb !== 'deny') || tools.length === 0)
    throw new Error('Write: permissions allow|deny TOOL…');
  if (verb === 'allow') listAt(tableAt(settings, 'permissions'), 'allowed_tools').push(...tools);
  else listAt(tableAt(settings, 'options'), 'disabled_tools').push(...tools);
};

const LIST_OPTIONS = new Map([
  ['context-path', 'context_paths'],
  ['global-context-path', 'global_context_paths'],
  ['skill-path', 'skills_paths'],
]);

/** The other options are for Crush alone. */
const option: Command = (settings, [key, value]) => {
  if (!key) throw new Error('Write: option KEY [VALUE]');
  const options = tableAt(settings, 'options');
  const list = LIST_OPTIONS.get(key);
  if (value === undefined && (list || key === 'initialize-as')) throw new Error(`${key} needs a value.`);
  if (list) listAt(options, list).push(value ?? '');
  else if (key === 'reset') delete options[LIST_OPTIONS.get(value ?? '') ?? ''];
  else if (key === 'initialize-as') options.initialize_as = value;
  else if (key === 'auto-lsp') options.auto_lsp = booleanOf(key, value);
  else if (key === 'auto-summarize') options.disable_auto_summarize = !booleanOf(key, value);
};

export const COMMANDS = new Map<string, Command>([
  ['provider', entryCommand('provider', 'providers')],
  ['mcp', entryCommand('mcp', 'mcp', 'servers')],
  ['lsp', entryCommand('lsp', 'lsp')],
  ['model', model],
  ['hook', hook],
  ['permissions', permissions],
  ['option', option],
]);
