export const PERMISSION_TABLES = '';
