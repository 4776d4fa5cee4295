import { basename, join } from 'node:path';
import { ellipsize, messageOf } from '#shared/text.ts';
import type { Environment } from '../../../base/context.ts';
import { userFolders } from '../../../base/locations.ts';
import { displayPath, isInside, resolvePath } from '../../../base/paths.ts';
import type { ConfigSource } from '../../config/config.ts';
import { namesIn } from './context-files.ts';
import { readFrontMatter } from './front-matter.ts';
import { readInstructions } from './instruction-file.ts';

const PROJECT_FOLDERS = ['.agents/skills', '.crush/skills', '.claude/skills'];
const MAX_SKILLS = 100;
const MAX_DESCRIPTION_LENGTH = 1024;

export interface Skill {
  name: string;
  description: string;
  /** With links resolved. */
  folder: string;
}

async function parseSkill(folder: string, text: string): Promise<Skill> {
  const { fields } = await readFrontMatter(text);
  const description = fields.get('description');
  if (!description) throw new Error('its SKILL.md does not start with a `description` between two lines of `---`');
  return {
    name: fields.get('name') || basename(folder),
    description: ellipsize(description, MAX_DESCRIPTION_LENGTH),
    folder,
  };
}

/** Folders with a SKILL.md. The model gets their names, and views one when it needs it. */
export class Skills {
  readonly #root: string;
  readonly #config: ConfigSource;
  #listed: Skill[] = [];

  constructor(root: string, config: ConfigSource) {
    this.#root = root;
    this.#config = config;
  }

  /** Those of the latest `find`, which the model reads unasked. */
  folders(): string[] {
    return this.#listed.map(({ folder }) => folder);
  }

  /** Of two skills with one name, the project's wins. */
  async find(env: Environment): Promise<{ skills: Skill[]; warnings: string[] }> {
    const root = this.#root;
    const skills = new Map<string, Skill>();
    const warnings: string[] = [];
    for (const candidate of this.#candidates(env)) {
      try {
        const folder = resolvePath(root, candidate);
        if (!namesIn(folder).includes('SKILL.md')) continue;
        const file = resolvePath(folder, 'SKILL.md');
        if (isInside(root, candidate) && !(isInside(root, folder) && isInside(root, file))) {
          throw new Error('it is a link that leaves the project');
        }
        if (skills.size === MAX_SKILLS) throw new Error(`there are more than ${MAX_SKILLS} skills`);
        const skill = await parseSkill(folder, readInstructions(file) ?? '');
        if (!skills.has(skill.name)) skills.set(skill.name, skill);
      } catch (error) {
        warnings.push(`The skill in ${displayPath(root, candidate)} was left out: ${messageOf(error)}.`);
      }
    }
    this.#listed = [...skills.values()];
    return { skills: this.#listed, warnings };
  }

  #candidates(env: Environment): Set<string> {
    const { home, config } = userFolders(env);
    const parents = [
      ...PROJECT_FOLDERS.map((folder) => join(this.#root, folder)),
      ...this.#config.current.skillsPaths,
      ...['crush/skills', 'agents/skills'].map((folder) => join(config, folder)),
      ...['.agents/skills', '.claude/skills'].map((folder) => join(home, folder)),
    ];
    return new Set(parents.flatMap((parent) => [parent, ...namesIn(parent).map((name) => join(parent, name))]));
  }
}
