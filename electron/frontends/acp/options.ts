// The choices that an editor shows beside a chat.
import { RequestError, type SessionConfigOption, type SessionModeState } from '@agentclientprotocol/sdk';
import type { ChatState } from '#shared/chat.ts';
import { MODE_LABELS } from '#shared/mode-labels.ts';
import type { ModelChoice } from '#shared/model.ts';
import { MODES } from '#shared/permissions.ts';
import type { OpenProject } from './projects.ts';

interface Session {
  id: string;
  project: OpenProject;
  state: ChatState;
  open(): Promise<void>;
}

const idOf = ({ provider, model }: ModelChoice) => `${provider}/${model}`;

async function modelsOf({ project, state }: Session) {
  const { providers, large } = await project.engine.request('models.status');
  const current = state.status.model ?? large;
  const listed = providers.flatMap((provider) =>
    provider.models.map(({ id, name, efforts }) => ({
      choice: { provider: provider.id, model: id },
      name: `${name} (${provider.name})`,
      efforts,
    })),
  );
  const isListed = !current || listed.some(({ choice }) => idOf(choice) === idOf(current));
  return { current, models: isListed ? listed : [{ choice: current, name: idOf(current), efforts: [] }, ...listed] };
}

export async function optionsOf(
  session: Session,
): Promise<{ modes: SessionModeState; configOptions: SessionConfigOption[] }> {
  const { mode } = session.state.status;
  const availableModes = MODES.map((id) => ({
    id,
    name: MODE_LABELS[id].title,
    description: MODE_LABELS[id].description,
  }));
  const { current, models } = await modelsOf(session);
  const select = (id: string, name: string, currentValue: string, options: { value: string; name: string }[]) =>
    ({ type: 'select', id, category: id, name, currentValue, options }) as const;
  const configOptions = [
    select(
      'mode',
      'Mode',
      mode,
      availableModes.map(({ id, ...rest }) => ({ value: id, ...rest })),
    ),
  ];
  if (current) {
    configOptions.push(
      select(
        'model',
        'Model',
        idOf(current),
        models.map(({ choice, name }) => ({ value: idOf(choice), name })),
      ),
    );
    const efforts = models.find(({ choice }) => idOf(choice) === idOf(current))?.efforts ?? [];
    const levels = [{ value: '', name: 'Default' }, ...efforts.map((value) => ({ value, name: value }))];
    if (efforts.length > 0) configOptions.push(select('thought_level', 'Effort', current.effort ?? '', levels));
  }
  return { modes: { currentModeId: mode, availableModes }, configOptions };
}

export async function setOption(session: Session, id: string, value: string | boolean): Promise<void> {
  const { current, models } = await modelsOf(session);
  const mode = id === 'mode' ? MODES.find((known) => known === value) : undefined;
  let model: ModelChoice | undefined =
    id === 'model' ? models.find(({ choice }) => idOf(choice) === value)?.choice : undefined;
  if (id === 'thought_level' && current && typeof value === 'string')
    model = { ...current, effort: value || undefined };
  if (!mode && !model) throw RequestError.invalidParams(undefined, `There is no ${id} "${value}".`);
  await session.project.engine.request('chat.configure', { chatId: session.id, mode, model });
  await session.open();
}
