/** A file that an installer leaves at the top of a virtualenv, or of a node_modules. */
const INSTALLERS_MARK =
  /(?<=.)\/pyvenv\.cfg$|(?<=(^|\/)node_modules)\/\.(package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)$/s;

export const isUnder = (folders: string[], path: string): boolean =>
  folders.some((folder) => path.startsWith(`${folder}/`));

/** The dependency folders that a repository neither tracks nor ignores. They are nobody's work all the same. */
export function installedFolders(untracked: string[], tracked: string[]): string[] {
  const marked = untracked
    .filter((path) => INSTALLERS_MARK.test(path))
    .map((path) => path.replace(INSTALLERS_MARK, ''));
  return [...new Set(marked)].filter((folder) => !tracked.some((path) => isUnder([folder], path)));
}
