import './display.css';

export const DiffStat = ({ added, removed }: { added: number; removed: number }) => (
  <span className="diff-stat">
    {added > 0 && <span data-tone="success">+{added}</span>}
    {removed > 0 && <span data-tone="danger">−{removed}</span>}
  </span>
);
