/** Whether a link may be handed to the system's browser or mail program. */
export const isWebLink = (url: string): boolean => /^(https?:\/\/|mailto:)\S/i.test(url);

export const svgUrl = (text: string): string => `data:image/svg+xml,${encodeURIComponent(text.toWellFormed())}`;
