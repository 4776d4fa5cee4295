import { bash, type Call, call, view } from '#test/support/scripted-model.ts';

export interface Message {
  role: string;
  content: unknown;
  tool_calls?: unknown[];
}

export interface Scene {
  text: string;
  calls: Call[];
}

const todos = (done: number) =>
  call('todos', {
    todos: ['Find where totals are rounded', 'Round once, at the end', 'Run the tests'].map((content, index) => ({
      content,
      status: index < done ? 'completed' : index === done ? 'in_progress' : 'pending',
    })),
  });

export const FIX = call('multiedit', {
  file_path: 'src/cart.js',
  edits: [
    {
      old_string: 'return Math.round(line.cents * line.quantity * (1 + TAX_RATE));',
      new_string: 'return line.cents * line.quantity * (1 + TAX_RATE);',
    },
    {
      old_string: '  return lines.reduce((sum, line) => sum + withTax(line), 0);',
      new_string: '  const exact = lines.reduce((sum, line) => sum + withTax(line), 0);\n  return Math.round(exact);',
    },
  ],
});

const SCENES: Scene[] = [
  {
    text: "**This is a scripted demo, not a real model.** Whatever you type, it mends this shop's rounding bug. The tools, the permission checks and the diff are real.",
    calls: [
      call('grep', { pattern: 'round' }),
      view('src/cart.js'),
      bash('git status', { description: 'Check the working tree' }),
    ],
  },
  {
    text: 'Each line is rounded in `withTax`, so the errors add up. Rounding belongs in `total`. You can keep or drop each hunk before you allow it.',
    calls: [todos(1), FIX],
  },
  { text: 'Now the tests.', calls: [bash('node --test', { description: 'Run the tests' })] },
];

const PASSED = `The tests pass. The total is now rounded once:

\`\`\`js
const exact = lines.reduce((sum, line) => sum + withTax(line), 0);
return Math.round(exact);
\`\`\`

That ends the script. Look at the **Changes** tab, or point at your message and choose **Rewind** to take the turn back.`;

const NOT_PASSED =
  'The tests did not run or did not pass, and a script cannot adapt as a model would. Point at your message and choose **Rewind** to play it again.';

const ENDED = 'The script has ended. To go on for real, start Lathe with a model of your own.';

/** What the scripted model says next, judged by how far the chat has come. */
export function nextScene(messages: Message[]): Scene {
  const step = messages.filter((message) => message.tool_calls?.length).length;
  const scene = SCENES[step];
  if (scene) return scene;
  const last = messages.at(-1);
  if (last?.role !== 'tool') return { text: ENDED, calls: [] };
  if (step > SCENES.length) return { text: PASSED, calls: [] };
  return /\bfail 0\b/.test(String(last.content)) ? { text: '', calls: [todos(3)] } : { text: NOT_PASSED, calls: [] };
}
