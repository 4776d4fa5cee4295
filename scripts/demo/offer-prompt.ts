// Saves the demo's prompt as the draft of a new chat. It is a program of its own because the store needs Electron's Node.
import { openDatabase } from '../../electron/engine/store/database.ts';
import { saveDraft } from '../../electron/engine/store/drafts.ts';

const [dataDir, project] = process.argv.slice(2);
if (!dataDir || !project) throw new Error('Give the data folder and the project.');
const database = openDatabase(dataDir, console.warn);
saveDraft(database, project, 'new', { text: 'Totals are off by a cent. Fix it.' });
database.close();
