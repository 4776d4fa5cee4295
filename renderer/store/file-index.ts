import fuzzysort from 'fuzzysort';

const MAX_MATCHES = 30;

/** Returns a fuzzy search over the files, and perhaps their folders. A folder's path ends in a slash. */
export function indexFiles(files: string[], withFolders: boolean): (query: string) => string[] {
  const folders = new Set<string>();
  for (const file of withFolders ? files : []) {
    for (let end = file.indexOf('/'); end !== -1; end = file.indexOf('/', end + 1)) folders.add(file.slice(0, end + 1));
  }
  const paths = [...folders, ...files];
  const topLevel = paths.filter((path) => /^[^/]+\/?$/.test(path)).slice(0, MAX_MATCHES);
  return (query) => {
    if (!query) return topLevel;
    const found = fuzzysort.go(query, paths, { limit: MAX_MATCHES, threshold: 0 }).map((match) => match.target);
    const exact = paths.find((path) => path === query || path === `${query}/`);
    return exact ? [exact, ...found.filter((path) => path !== exact)] : found;
  };
}
