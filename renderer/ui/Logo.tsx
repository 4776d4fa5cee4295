/** An L whose foot curls like a shaving. */
export const Logo = ({ size }: { size: number }) => (
  <svg width={size} height={size} viewBox="0 0 32 32" aria-hidden="true">
    <rect width="32" height="32" rx="8" fill="var(--accent-solid)" />
    <path
      d="M10 8v15.5h9a5 5 0 1 0-3.6-8.5 2.6 2.6 0 0 0 3.9 3.4"
      fill="none"
      strokeLinejoin="round"
      stroke="var(--on-accent)"
      strokeWidth="2.2"
      strokeLinecap="round"
    />
  </svg>
);
