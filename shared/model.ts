export interface ModelChoice {
  provider: string;
  model: string;
  effort?: string;
}

/** Token counts of one reply. `input` leaves out the cached tokens. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** In US dollars; absent when the price is unknown. */
  cost?: number;
}

export interface Image {
  mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  base64: string;
}
