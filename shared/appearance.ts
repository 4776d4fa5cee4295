export const THEMES = ['system', 'light', 'dark'] as const;

/** In percent. */
export const ZOOM_STEPS = [75, 90, 100, 110, 125, 150, 175, 200];

export interface Appearance {
  theme: (typeof THEMES)[number];
  zoom: number;
}
