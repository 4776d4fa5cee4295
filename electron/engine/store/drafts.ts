import type { DatabaseSync } from 'node:sqlite';
import type { Draft } from '#shared/unsent.ts';

export function loadDrafts(database: DatabaseSync, project: string): Record<string, Draft> {
  const drafts: Record<string, Draft> = {};
  for (const row of database.prepare('SELECT key, part, value FROM drafts WHERE project = ?').all(project)) {
    const draft = (drafts[String(row.key)] ??= { text: '', images: [], attachments: [] });
    Object.assign(draft, { [String(row.part)]: JSON.parse(String(row.value)) as unknown });
  }
  return drafts;
}

export function saveDraft(database: DatabaseSync, project: string, key: string, parts: Partial<Draft>): void {
  for (const [part, value] of Object.entries(parts)) {
    if (value?.length) {
      database.prepare('REPLACE INTO drafts VALUES (?, ?, ?, ?)').run(project, key, part, JSON.stringify(value));
    } else {
      database.prepare('DELETE FROM drafts WHERE project = ? AND key = ? AND part = ?').run(project, key, part);
    }
  }
}
