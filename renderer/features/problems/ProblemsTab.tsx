import { CircleCheck, ListChecks, ScanSearch, Wrench } from 'lucide-react';
import { useEffect } from 'react';
import { VList } from 'virtua';
import { useCurrentChatId } from '#renderer/store/chats.ts';
import { useFilesRevision } from '#renderer/store/disk.ts';
import { checkProject, recheckProblems, useLsp } from '#renderer/store/lsp.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { Coverage, KnownProblems } from '#shared/api/lsp.ts';
import { countOf } from '#shared/text.ts';
import { askToFix } from './ask-to-fix.ts';
import { FileRow, ProblemRow } from './ProblemRows.tsx';
import './problems.css';

/** Commands and other editors change files without telling the servers. */
function useRecheck(): void {
  const revision = useFilesRevision();
  const chatId = useCurrentChatId();
  // oxlint-disable-next-line react/exhaustive-effect-dependencies -- They stand for the files.
  useEffect(() => void recheckProblems(), [revision, chatId]);
}

const tally = ({ errors, warnings }: KnownProblems) =>
  [errors > 0 && countOf(errors, 'error'), warnings > 0 && countOf(warnings, 'warning')].filter(Boolean).join(', ');

function Gap({ gap, project }: { gap?: string; project?: Coverage }) {
  const isPartial = project && project.state !== 'fresh';
  const text = isPartial
    ? `The project check covered ${project.checked} of ${countOf(project.total, 'file')}. ${project.reason}`
    : gap;
  return text && <Notice tone="warning">{text}</Notice>;
}

export function ProblemsTab() {
  const { problems, gap, project: latest } = useLsp();
  useRecheck();
  if (!problems) return <Loading />;
  const { items, errors, warnings, checkedFiles } = problems;
  const project = latest === 'running' ? undefined : latest;
  const checkButton = (
    <Button size="small" icon={ScanSearch} busy={latest === 'running'} onClick={() => void checkProject()}>
      Check project
    </Button>
  );

  if (items.length === 0) {
    const isSure = checkedFiles > 0 && !gap;
    const isWhole = project?.state === 'fresh' && checkedFiles >= project.total;
    const nothing = project?.total === 0 ? 'No language server covers these files' : 'Nothing to show yet';
    return (
      <div className="problems">
        <Gap gap={gap} project={project} />
        <EmptyState
          icon={isSure ? CircleCheck : ListChecks}
          title={isSure ? `No problems in ${countOf(checkedFiles, 'checked file')}` : nothing}
          description={isWhole ? undefined : 'Files are checked as they are opened or changed.'}
        >
          {checkButton}
        </EmptyState>
      </div>
    );
  }

  const rows = [...Map.groupBy(items, ({ path }) => path)].flatMap(([path, found]) => [
    <FileRow key={path} path={path} problems={found} />,
    ...found.map((problem, index) => <ProblemRow key={`${path}:${index}`} problem={problem} />),
  ]);
  return (
    <div className="problems">
      <div className="problems-bar">
        <output className="truncate">
          {tally(problems)} <span className="faint">in {countOf(checkedFiles, 'checked file')}</span>
        </output>
        <span className="spacer" />
        <Button size="small" variant="ghost" icon={Wrench} onClick={() => askToFix(items)}>
          Ask to fix all
        </Button>
        {checkButton}
      </div>
      <Gap gap={gap} project={project} />
      {errors + warnings > items.length && (
        <Notice>{`Only the first ${countOf(items.length, 'problem')} are listed.`}</Notice>
      )}
      <VList className="problems-list">{rows}</VList>
    </div>
  );
}
