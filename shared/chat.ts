import type { Approval } from './approval.ts';
import type { CallChanges } from './changes.ts';
import type { Form } from './form.ts';
import type { Json, JsonObject } from './json.ts';
import type { Image, ModelChoice, Usage } from './model.ts';
import type { Mode, Verdict } from './permissions.ts';
import type { FileKnowledge, Todo, ToolResult } from './tool-result.ts';

interface ItemBase {
  /** Unique, and kept when a rewind copies the item to a branch. */
  id: string;
  at: number;
}

interface Attachment {
  name: string;
  text: string;
}

/** What the user sends. */
export interface Prompt {
  text: string;
  images: Image[];
  /** Dropped text files and, once sent, the contents of `@` mentions. */
  attachments: Attachment[];
}

export interface UserItem extends ItemBase, Prompt, FileKnowledge {
  kind: 'user';
  /** How many of the images, at their end, came from mentions. */
  mentionedImages?: number;
  /** What it took to write the chat's title from this message. */
  titleUsage?: Usage;
}

export interface AssistantItem extends ItemBase {
  kind: 'assistant';
  text: string;
  reasoning: string;
  state: 'streaming' | 'done' | 'stopped';
  model: ModelChoice;
  usage?: Usage;
  /** Set on the reply that ends a turn in Plan mode: its text, after that of any replies which it continues. */
  plan?: string;
  /** Whatever the provider wants back with this message. */
  replay?: Json;
}

export type CallState = 'pending' | 'asking' | 'running' | 'done' | 'failed' | 'denied' | 'stopped';

/** A call that `think`s has a sentence for a title. The others have a path, a pattern or a command. */
export type CallKind = 'read' | 'search' | 'edit' | 'command' | 'fetch' | 'think' | 'mcp' | 'other';

/** How a front end shows a tool's calls. */
export interface CallLook {
  kind: CallKind;
  label: string;
}

/** Belongs to the assistant item before it. */
export interface CallItem extends ItemBase {
  kind: 'call';
  /** The provider's id. */
  callId: string;
  name: string;
  /** JSON text, as the model wrote it. */
  arguments: string;
  /** What the call is about: a path, a pattern, a command. */
  title: string;
  state: CallState;
  /** Added on the way to a front end, and not stored. */
  look?: CallLook;
  verdict?: Verdict;
  /** While it runs. */
  progress?: { text?: string; shellId?: string };
  result?: ToolResult;
  changes?: CallChanges;
}

/** For the user only. */
export interface NoticeItem extends ItemBase {
  kind: 'notice';
  level: 'info' | 'warning' | 'error';
  text: string;
  /** The turn failed here, and can be tried again. */
  canRetry?: boolean;
  /** What failed was `/compact`, so that is what to try again. */
  ofCompaction?: boolean;
}

/** For the model only: something that happened outside its calls. */
export interface NewsItem extends ItemBase {
  kind: 'news';
  text: string;
}

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonObject;
}

/** Fixes the system prompt and the tools until the next epoch, as prompt caches and thinking signatures need. */
export interface EpochItem extends ItemBase {
  kind: 'epoch';
  system: string;
  tools: ToolSpec[];
  /** For the model, the summary replaces every item before `keepFrom`, or before this one if that is absent. */
  compaction?: { summary: string; keepFrom?: string; todos?: Todo[]; skills?: KeptSkill[]; usage?: Usage };
}

/** A skill that the model read before a compaction, with its text if there was room for it. */
export interface KeptSkill {
  path: string;
  text?: string;
}

export type ChatItem = UserItem | AssistantItem | CallItem | NoticeItem | NewsItem | EpochItem;

export type Activity = 'idle' | 'working' | 'compacting' | 'waiting';

/** How the sidebar marks a chat. */
export interface ChatMarks {
  pinned?: boolean;
  archived?: boolean;
  /** A turn has ended since the user last looked. */
  unread?: boolean;
}

export interface ChatSummary extends ChatMarks {
  id: string;
  title: string;
  updatedAt: number;
  activity: Activity;
  /** Set on the copy that a rewind keeps of a chat as it was: the id of that chat. */
  branchOf?: string;
  /** The root that it works in, unless that is the project's own folder. */
  workspace?: string;
}

/** It neither works, waits nor is unread. Until then, an archived chat stays in sight. */
export const isQuiet = ({ activity, unread }: ChatSummary): boolean => activity === 'idle' && !unread;

export interface QueuedPrompt extends Prompt {
  id: string;
}

export interface ChatStatus {
  activity: Activity;
  mode: Mode;
  /** Absent while the chat follows the configured default. */
  model?: ModelChoice;
  approvals: Approval[];
  forms: Form[];
  /** The model's latest to-do list. */
  todos: Todo[];
  queue: QueuedPrompt[];
  retry?: { attempt: number; attempts: number; at: number; reason: string };
  context?: { tokens: number; window?: number };
  /** `complete` is false when some reply had no known price. */
  cost: { dollars: number; complete: boolean };
}

export interface ChatPage {
  items: ChatItem[];
  hasEarlier: boolean;
}

export interface ChatState extends ChatPage {
  status: ChatStatus;
}

export type ChatEvent =
  | { type: 'snapshot'; state: ChatState }
  | { type: 'earlier'; page: ChatPage }
  | { type: 'add'; item: ChatItem }
  | { type: 'update'; item: ChatItem }
  | { type: 'append'; id: string; field: 'text' | 'reasoning'; delta: string }
  /** A reply that broke off and is asked for again. */
  | { type: 'discard'; id: string }
  | { type: 'status'; status: ChatStatus };
