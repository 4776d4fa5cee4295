import {
  type AgentContext,
  type ContentBlock,
  RequestError,
  type SessionUpdate,
  type StopReason,
} from '@agentclientprotocol/sdk';
import type { Approval } from '#shared/approval.ts';
import { reduceChat } from '#shared/chat-reducer.ts';
import type { CallItem, ChatEvent, ChatState } from '#shared/chat.ts';
import type { Form } from '#shared/form.ts';
import type { OwnCommand } from '#shared/own-commands.ts';
import { openPlan } from '#shared/plan.ts';
import { messageOf } from '#shared/text.ts';
import { logFailure } from '../../base/log.ts';
import { choicesFor, describeSubject, diffOf, toolCallOf } from './calls.ts';
import { BUILT_IN, PLAN_HINT, startBuiltIn } from './commands.ts';
import { elicitationOf, replyOf } from './forms.ts';
import { optionsOf } from './options.ts';
import type { OpenProject } from './projects.ts';
import { promptFrom } from './prompt.ts';
import { appendedUpdates, itemUpdates, remark, statusUpdates } from './updates.ts';

const MAX_DIFFS = 20;

/** One chat, as an editor follows it. */
export class Session {
  readonly id: string;
  readonly project: OpenProject;
  readonly #client: AgentContext;
  readonly #opensUrls: boolean;
  #state?: ChatState;
  #hasHintedAtPlans = false;
  /** Updates go out in order, though some must first fetch a diff. */
  #sent: Promise<unknown> = Promise.resolve();

  constructor(id: string, project: OpenProject, client: AgentContext, opensUrls: boolean) {
    this.id = id;
    this.project = project;
    this.#client = client;
    this.#opensUrls = opensUrls;
  }

  get state(): ChatState {
    if (!this.#state) throw RequestError.sessionNotFound(this.id);
    return this.#state;
  }

  /** Also brings in the events that wait for their frame. */
  open(): Promise<void> {
    return this.project.engine.request('chat.open', { chatId: this.id });
  }

  async replay(): Promise<void> {
    const { engine, root } = this.project;
    while (this.state.hasEarlier && this.state.items[0]) {
      await engine.request('chat.loadEarlier', { chatId: this.id, beforeItemId: this.state.items[0].id });
    }
    this.#send(this.state.items.flatMap((item) => itemUpdates(root, item)));
    await this.#sent;
  }

  offerCommands(): void {
    this.#send([{ sessionUpdate: 'available_commands_update', availableCommands: BUILT_IN }]);
    // The user's own follow, since their list waits for the MCP servers.
    const offerAll = (own: OwnCommand[]) => {
      const more = own
        .filter(({ name }) => BUILT_IN.every((builtIn) => builtIn.name !== name))
        .map(({ name, description, hint }) => ({ name, description, input: { hint } }));
      if (more.length > 0)
        this.#send([{ sessionUpdate: 'available_commands_update', availableCommands: [...BUILT_IN, ...more] }]);
    };
    this.project.engine
      .request('workspace.commands', { chatId: this.id })
      .then(offerAll, logFailure('Listing commands'));
  }

  async prompt(blocks: ContentBlock[]): Promise<StopReason> {
    const { request } = this.project.engine;
    const chatId = this.id;
    const prompt = promptFrom(blocks);
    const builtIn = startBuiltIn(this.project.engine, chatId, this.state, prompt.text.trim());
    await (builtIn ?? request('chat.send', { chatId, prompt }));
    const outcome = await request('chat.outcome', { chatId });
    await this.open();
    if (openPlan(this.state.items) && !this.#hasHintedAtPlans) {
      this.#hasHintedAtPlans = true;
      this.#send(remark(PLAN_HINT));
    }
    this.#send(this.project.warnings.splice(0).flatMap(remark));
    await this.#sent;
    if (outcome === 'failed') {
      throw RequestError.internalError(undefined, this.state.items.findLast((item) => item.kind === 'notice')?.text);
    }
    return outcome === 'stopped' ? 'cancelled' : 'end_turn';
  }

  take(event: ChatEvent): void {
    const earlier = this.#state;
    this.#state = reduceChat(earlier, event);
    if (!earlier) return;
    if (event.type === 'append') this.#send(appendedUpdates(event.field, event.delta));
    if (event.type === 'status') {
      this.#send(statusUpdates(event.status, earlier.status));
      // An editor that shows these options passes over the update of the mode alone.
      if (event.status.mode !== earlier.status.mode)
        this.#send(async () => [
          { sessionUpdate: 'config_option_update', configOptions: (await optionsOf(this)).configOptions },
        ]);
      const isNew = ({ id }: Approval) => !earlier.status.approvals.some((known) => known.id === id);
      for (const approval of event.status.approvals.filter(isNew))
        this.#ask(approval).catch(logFailure('Asking the editor'));
      for (const form of event.status.forms.filter(({ id }) => !earlier.status.forms.some((known) => known.id === id)))
        this.#elicit(form).catch(logFailure('Asking the editor'));
    }
    // The editor has shown the user's message itself, and an error ends the prompt.
    if (event.type !== 'add' && event.type !== 'update') return;
    const { item } = event;
    if (item.kind === 'user' || (item.kind === 'notice' && item.level === 'error')) return;
    this.#send(
      itemUpdates(
        this.project.root,
        item,
        earlier.items.findLast(({ id }) => id === item.id),
      ),
    );
    if (item.kind === 'call' && item.result && item.changes?.files.length) this.#send(() => this.#withDiffs(item));
  }

  #send(updates: SessionUpdate[] | (() => Promise<SessionUpdate[]>)): void {
    const deliver = async () => {
      for (const update of Array.isArray(updates) ? updates : await updates()) {
        await this.#client.notify('session/update', { sessionId: this.id, update });
      }
    };
    this.#sent = this.#sent.then(deliver).catch(logFailure('Updating the editor'));
  }

  /** Several edits of one file land as one write, whose diff belongs to the last of them. */
  async #withDiffs(item: CallItem): Promise<SessionUpdate[]> {
    const { engine, root } = this.project;
    const scoped = { chatId: this.id, scope: { callId: item.id } };
    const { files } = await engine.request('changes.list', scoped);
    const diffs = files
      .slice(0, MAX_DIFFS)
      .map(async (file) => diffOf(root, file, await engine.request('changes.sides', { ...scoped, path: file.path })));
    const content = [...(await Promise.all(diffs)).flat(), ...(toolCallOf(root, item).content ?? [])];
    return [{ sessionUpdate: 'tool_call_update', toolCallId: item.id, content }];
  }

  /** Whatever goes wrong, the question is denied: the turn must not wait for an answer that cannot come. */
  async #ask(approval: Approval): Promise<void> {
    const { request } = this.project.engine;
    const asked = { chatId: this.id, approvalId: approval.id };
    try {
      const choices = choicesFor(approval);
      const toolCall = await this.#subjectOf(approval);
      await this.#sent;
      const options = choices.map(({ answer: _, ...option }) => option);
      const { outcome } = await this.#client.request('session/request_permission', {
        sessionId: this.id,
        toolCall,
        options,
      });
      const chosen = choices.find(({ optionId }) => outcome.outcome === 'selected' && optionId === outcome.optionId);
      await request('chat.answer', { ...asked, answer: chosen?.answer ?? { kind: 'deny' } });
    } catch (error) {
      await request('chat.answer', { ...asked, answer: { kind: 'deny', note: messageOf(error) } });
    }
  }

  /** Whatever goes wrong, the form is cancelled, and the user is told why. */
  async #elicit(form: Form): Promise<void> {
    const { request } = this.project.engine;
    const asked = { chatId: this.id, formId: form.id };
    try {
      if (form.url && !this.#opensUrls) throw new Error(`This editor cannot open its page, ${form.url}`);
      await this.#sent;
      const response = await this.#client.request('elicitation/create', elicitationOf(this.id, form));
      await request('chat.reply', { ...asked, reply: replyOf(form, response) });
    } catch (error) {
      this.#send(remark(`The question of ${form.server ?? 'the model'} went unanswered. ${messageOf(error)}`));
      await request('chat.reply', { ...asked, reply: { action: 'cancel' } });
    }
  }

  async #subjectOf(approval: Approval) {
    const { engine, root } = this.project;
    const { id, callIds, subject, tool } = approval;
    const call = this.state.items.findLast((item) => item.id === callIds[0]);
    const diffs = (subject.kind === 'files' ? subject.files : []).map(async (file) =>
      diffOf(root, file, await engine.request('review.sides', { chatId: this.id, approvalId: id, path: file.path })),
    );
    // A background job's question belongs to no call that is still open.
    const base = call?.kind === 'call' && !call.result ? toolCallOf(root, call) : { toolCallId: id, title: tool };
    return { ...base, content: [...describeSubject(approval), ...(await Promise.all(diffs)).flat()] };
  }
}
