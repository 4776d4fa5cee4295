/** A command file, a skill or an MCP prompt, which is sent by typing `/` and its name. */
export interface OwnCommand {
  name: string;
  /** What it does or, for a broken one, why it cannot be used. */
  description: string;
  /** The arguments that it takes. */
  hint: string;
  /** For an MCP prompt, the file that names its server. */
  file: string;
}

/** Crush's `project:fix` and `user:fix` also answer to `fix`. */
export const shortName = (name: string): string => name.replace(/^(project|user):/, '');
