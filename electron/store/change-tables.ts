export const CHANGE_TABLES = '';
