/** The size of a command's terminal. Its width follows the pane that shows it. */
export const TERMINAL_SIZE = { columns: 120, rows: 24 };

/** Programs cut their output to the terminal's width, and the model should not suffer from a narrow pane. */
export const MIN_COMMAND_COLUMNS = 80;
