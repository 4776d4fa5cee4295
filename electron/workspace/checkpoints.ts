import type { CallChanges } from '#shared/changes.ts';
import type { ProjectContext } from '../platform/context.ts';
import type { FileChange } from './file-change.ts';
import { writeChange } from './write.ts';

export class Checkpoints {
  readonly context: ProjectContext;

  constructor(context: ProjectContext) {
    this.context = context;
  }

  turnStarted(): void {}

  write(change: FileChange, _origin: object): Promise<void> {
    return writeChange(change, () => Promise.resolve());
  }

  track<Result>(_origin: object, run: () => Promise<Result>, _onChanges: (changes: CallChanges) => void) {
    return run();
  }

  async forgetChat(_chatId: string): Promise<void> {}

  async close(): Promise<void> {}
}
