// One server's part in the check of a folder or of the whole project.
import { countOf } from '#shared/text.ts';
import { type Checked, checkMany, outOfTime } from './checks.ts';
import { compiledGroups } from './compiled-files.ts';
import type { Findings } from './findings.ts';
import type { Failure, Server } from './server.ts';

/** Opening a file costs a server far more than checking it. */
const MAX_OPENED = 1000;
/** Up to here, opening the files is quicker than finding their tsconfig.json. */
const FEW = 100;
/** Between two batches, a chat's own checks get their turn. */
const COMPILED_BATCH = 2000;

export interface Limits {
  endsAt: number;
  stop: AbortSignal;
}

/** Small projects share a batch, since the server loads the chat's own project again before each. */
function batchesOf(groups: string[][]): string[][][] {
  const batches: string[][][] = [];
  let room = 0;
  for (const group of groups) {
    for (let start = 0; start < group.length; start += COMPILED_BATCH) {
      const part = group.slice(start, start + COMPILED_BATCH);
      if (part.length > room) {
        batches.push([]);
        room = COMPILED_BATCH;
      }
      batches.at(-1)?.push(part);
      room -= part.length;
    }
  }
  return batches;
}

/** Checks the files that a tsconfig.json includes, without opening them. */
async function checkCompiled(server: Server, paths: string[], { endsAt, stop }: Limits): Promise<Checked> {
  const findings: Findings = new Map();
  for (const batch of batchesOf(await compiledGroups(server.route.root, paths, stop))) {
    const waitMs = endsAt - performance.now();
    const outcome =
      waitMs > 0 &&
      (await server.use(waitMs, stop, async (session, signal) => {
        for (const part of batch) await session.projectFindings(part, signal, findings);
      }));
    if (outcome && outcome.state === 'fresh') continue;
    const isLate = !outcome || (outcome.state === 'timed-out' && findings.size > 0);
    return { findings, failure: isLate ? outOfTime(server, paths.length - findings.size) : outcome };
  }
  return { findings };
}

export async function checkShare(server: Server, paths: string[], limits: Limits): Promise<Checked> {
  const isLarge = server.route.spec.family === 'typescript' && paths.length > FEW;
  const compiled = isLarge ? await checkCompiled(server, paths, limits) : { findings: new Map() as Findings };
  if (compiled.failure) return compiled;
  const others = paths.filter((path) => !compiled.findings.has(path));
  const isTooMany = others.length > MAX_OPENED;
  // So many beside a compiled project are fixtures or vendored code, whose problems would bury the real ones.
  if (isTooMany && compiled.findings.size > FEW) {
    const reason = `${countOf(others.length, 'file')} that no tsconfig.json includes were left out. Name a folder of them to check it.`;
    return { ...compiled, failure: { state: 'unavailable', reason } };
  }
  const opened = await checkMany(server, others.slice(0, MAX_OPENED), limits.endsAt, limits.stop);
  const tooMany: Failure = { state: 'unavailable', reason: `One check covers at most ${countOf(MAX_OPENED, 'file')}.` };
  return {
    findings: new Map([...compiled.findings, ...opened.findings]),
    failure: opened.failure ?? (isTooMany ? tooMany : undefined),
  };
}
