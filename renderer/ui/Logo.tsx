/** A turned spindle between its centres. */
export const Logo = ({ size }: { size: number }) => (
  <svg width={size} height={size} viewBox="0 0 32 32" aria-hidden="true">
    <rect width="32" height="32" rx="8" fill="var(--accent-solid)" />
    <path
      d="M5 16h22M10 12.5v7M14 9.5v13M18 11.5v9M22 13.5v5"
      stroke="var(--on-accent)"
      strokeWidth="2"
      strokeLinecap="round"
    />
  </svg>
);
