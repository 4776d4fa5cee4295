export const PROMPT_LIMITS = {
  /** Of a message, and of each attached file. */
  characters: 1_000_000,
  /** Anthropic's limit, the lowest among the providers, is 5 MB of base64. */
  imageBytes: 3_750_000,
  /** Images, and files, in one message. */
  attachments: 20,
};
