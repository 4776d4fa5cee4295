export const TRUST_TABLES = '';
