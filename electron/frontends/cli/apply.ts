import { countOf } from '#shared/text.ts';
import { openEngine } from '../../engine/api/engine.ts';
import { createContext } from './open-project.ts';
import { type ApplyOptions, UsageError } from './options.ts';
import { createTextPrinter, printError, printLine } from './printer.ts';

/** Brings a worktree chat's work into the user's folder, and prints the files that it changed. */
export async function apply({ cwd, chatId }: ApplyOptions): Promise<'done' | 'failed'> {
  const context = createContext(cwd, createTextPrinter());
  const engine = await openEngine(context, { onlyJudges: true });
  try {
    const chats = (await engine.request('chats.list')).filter(({ workspace }) => workspace);
    const chat = chats.find(({ id, branchOf }) => (chatId === undefined ? !branchOf : id === chatId));
    if (!chat)
      throw new UsageError(`This project has no chat ${chatId === undefined ? '' : `${chatId} `}in a worktree.`);
    const { conflicts, files } = await engine.request('worktree.apply', { chatId: chat.id });
    for (const path of files) printLine(path);
    if (conflicts.length === 0) {
      printError(
        files.length > 0
          ? `Applied ${countOf(files.length, 'file')} from “${chat.title}”.`
          : 'There is nothing to apply.',
      );
      return 'done';
    }
    printError('lathe: Nothing was applied, because of these conflicts. Apply in the window to resolve them.');
    for (const { path, reason } of conflicts) printError(`  ${path}: ${reason}`);
    return 'failed';
  } finally {
    await engine.close();
    context.database.close();
  }
}
