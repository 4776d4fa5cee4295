// What a front end needs of the store. It loads none of the engine, so a window can open first.
export { openDatabase } from '../store/database.ts';
export { Preference } from '../store/preferences.ts';
export { type Cipher, createSecretStore } from '../store/secret-store.ts';
