/** Whether a link may be handed to the system's browser or mail program. */
export const isWebLink = (url: string): boolean => /^(https?:\/\/|mailto:)\S/i.test(url);
