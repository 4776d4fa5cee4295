export interface Task {
  name: string;
  prompt: string;
  /** The project, by path. */
  files: Record<string, string>;
  /** The body of a module that the model never sees. It has `assert`, `read(path)` and `load(path)`. */
  check: string;
  /** Replacements that solve it, as `[path, old, new]`; an empty `old` creates the file. They test the check. */
  solution: [string, string, string][];
}
