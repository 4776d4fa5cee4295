import { expect, test } from 'vitest';
import { jsonSchema } from '#electron/engine/config/json-schema.ts';

test('the shipped JSON schema is current (run Vitest with -u to write it again)', async () => {
  await expect(`${JSON.stringify(jsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../../../resources/crush.schema.json',
  );
});
