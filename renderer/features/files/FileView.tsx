import { ArrowLeft, Code, Eye, FileX, ListTree, Undo2 } from 'lucide-react';
import { type KeyboardEvent, useEffect, useMemo, useState } from 'react';
import { SingleDiff } from '#renderer/editor/SingleDiff.tsx';
import { useCurrentChatId } from '#renderer/store/chats.ts';
import { useFilesRevision } from '#renderer/store/disk.ts';
import { discardEdit, keyOf, readFile, saveFile, textIn, useEdits, useOpenFile } from '#renderer/store/file-edits.ts';
import { changeFilesView, filesView, goBack, useFilesView } from '#renderer/store/files.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import { focusSoon } from '#renderer/ui/focus.ts';
import { isMac, matchesShortcut } from '#renderer/ui/keys.ts';
import { lazyPart } from '#renderer/ui/lazy.tsx';
import { Tooltip } from '#renderer/ui/Tooltip.tsx';
import type { FilePlace } from '#shared/api/files.ts';
import { svgUrl } from '#shared/links.ts';
import { EditNotice } from './EditNotice.tsx';
import { type MarkdownPart, Page, Picture, WithoutText } from './Preview.tsx';

const SAVE_KEY = 'CmdOrCtrl+S';
/** Longer Markdown would hold the window up while it is drawn. */
const MAX_PREVIEWED = 500_000;

const TextEditor = lazyPart(
  async () => (await import('./TextEditor.tsx')).TextEditor,
  () => <Loading />,
);

function showTree(): void {
  changeFilesView({ isBrowsing: true });
  focusSoon('.file-tree');
}

/** A link may lead to a folder, which only the disk can tell. */
function showFolder(path: string): void {
  const { earlier, unfolded } = filesView();
  changeFilesView({ shown: earlier.at(-1), earlier: earlier.slice(0, -1), unfolded: new Set([...unfolded, path]) });
  showTree();
}

export function FileView({
  workspace,
  place,
  Markdown,
}: {
  workspace?: string;
  place: FilePlace;
  Markdown: MarkdownPart;
}) {
  const { path } = place;
  const file = useMemo(() => ({ workspace, path }), [workspace, path]);
  const chatId = useCurrentChatId();
  const canGoBack = useFilesView().earlier.length > 0;
  const revision = useFilesRevision();
  // oxlint-disable-next-line react/exhaustive-effect-dependencies -- The file may have changed by each of them.
  useEffect(() => readFile(file), [file, revision, place]);
  const open = useOpenFile();
  const { content, error } = open.key === keyOf(file) ? open : { content: undefined, error: undefined };
  const isFolder = content?.kind === 'folder';
  const edit = useEdits((edits) => edits[keyOf(file)]);
  const isEdited = edit !== undefined;
  useEffect(() => {
    if (isFolder && !isEdited) showFolder(path);
  }, [isFolder, isEdited, path]);

  const [chosen, choose] = useState<{ place: FilePlace; view: 'text' | 'preview' | 'comparison' }>();
  const onDisk = textIn(content);
  const text = edit?.text ?? onDisk;
  const isSvg = /\.svg$/i.test(path);
  const hasPreview = text !== undefined && text.length <= MAX_PREVIEWED && (isSvg || /\.(md|markdown)$/i.test(path));
  const view = chosen?.place === place ? chosen.view : place.line || isEdited ? 'text' : 'preview';
  const showsPreview = hasPreview && view === 'preview';
  const isComparing = view === 'comparison' && isEdited && onDisk !== undefined;
  // Saving must not turn the text that the user is typing in into its preview.
  if (isEdited && chosen?.place !== place) choose({ place, view: 'text' });

  function body() {
    if (!content && !error) return <Loading />;
    if (text === undefined)
      return (
        <Page place={place}>
          {error && <EmptyState icon={FileX} title="The file cannot be shown" description={error} />}
          {content && !isFolder && <WithoutText path={path} content={content} />}
        </Page>
      );
    if (isComparing)
      return (
        <SingleDiff
          path={path}
          sides={{ kind: 'text', before: onDisk, after: text }}
          commentScope={`changes:${chatId}`}
          summary={<span className="muted">− on disk, + yours</span>}
        />
      );
    if (!showsPreview) {
      const { format = '', readOnly } = content?.kind === 'text' ? content : {};
      return <TextEditor {...{ file, place, text, isEdited, format, readOnly, revision }} />;
    }
    return (
      <Page place={place}>
        {isSvg ? (
          <Picture url={svgUrl(text)} path={path} />
        ) : (
          <Markdown text={text} document={path} className="file-document" />
        )}
      </Page>
    );
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!matchesShortcut(event.nativeEvent, SAVE_KEY)) return;
    event.preventDefault();
    void saveFile(file);
  }

  return (
    <div className="file-view" onKeyDownCapture={onKeyDown}>
      <div className="file-bar">
        <IconButton size="small" icon={ListTree} label="Show in the tree" shortcut="CmdOrCtrl+5" onClick={showTree} />
        <IconButton
          size="small"
          icon={ArrowLeft}
          label="Back"
          shortcut={isMac ? 'CmdOrCtrl+Alt+Left' : 'Alt+Left'}
          disabled={!canGoBack}
          onClick={goBack}
        />
        <FilePath path={path} />
        <span className="file-bar-actions">
          {hasPreview && (
            <IconButton
              size="small"
              icon={showsPreview ? Code : Eye}
              label={showsPreview ? 'Show the source' : 'Show the preview'}
              onClick={() => choose({ place, view: showsPreview ? 'text' : 'preview' })}
            />
          )}
          {edit && (
            <>
              <IconButton size="small" icon={Undo2} label="Discard your edit" onClick={() => discardEdit(file)} />
              <Tooltip text="Save your edit" shortcut={SAVE_KEY}>
                <Button size="small" variant="primary" onClick={() => void saveFile(file)}>
                  Save
                </Button>
              </Tooltip>
            </>
          )}
        </span>
      </div>
      {edit && (content ?? error) && (
        <EditNotice
          file={file}
          edit={edit}
          isComparing={isComparing}
          onCompare={(compares) => choose({ place, view: compares ? 'comparison' : 'text' })}
        />
      )}
      {body()}
    </div>
  );
}
