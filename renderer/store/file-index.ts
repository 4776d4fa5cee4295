import fuzzysort from 'fuzzysort';

const MAX_MATCHES = 30;
/** Letters that a file's own name has count for more than those of its folders. */
const PATH_WEIGHT = 0.7;

/** Returns a fuzzy search over the files, and perhaps their folders. A folder's path ends in a slash. */
export function indexFiles(files: string[], withFolders: boolean): (query: string) => string[] {
  const folders = new Set<string>();
  for (const file of withFolders ? files : []) {
    for (let end = file.indexOf('/'); end !== -1; end = file.indexOf('/', end + 1)) folders.add(file.slice(0, end + 1));
  }
  const paths = [...folders, ...files];
  const topLevel = paths.filter((path) => /^[^/]+\/?$/.test(path)).slice(0, MAX_MATCHES);
  const entries = paths.map((path) => ({ path, name: path.slice(path.lastIndexOf('/', path.length - 2) + 1) }));
  const targets = fuzzysort.snapshot(entries, { keys: ['name', 'path'] });
  return (query) => {
    if (!query) return topLevel;
    const matches = fuzzysort.go(query, targets, {
      scoreFn: ([name, path]) => Math.max(name?.score ?? 0, (path?.score ?? 0) * PATH_WEIGHT),
      limit: MAX_MATCHES,
      threshold: 0,
    });
    const found = matches.map(({ obj }) => obj.path);
    const exact = paths.find((path) => path === query || path === `${query}/`);
    return exact ? [exact, ...found.filter((path) => path !== exact)] : found;
  };
}
