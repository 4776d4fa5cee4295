/** The size of a command's terminal. Its width follows the pane that shows it. */
export const TERMINAL_SIZE = { columns: 120, rows: 24 };
