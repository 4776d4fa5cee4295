import { Check } from 'lucide-react';
import { type KeyboardEvent, useId, useState } from 'react';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { ModelOption } from '#shared/providers.ts';
import './models.css';

const MAX_ROWS = 200;

export interface ModelRow extends ModelOption {
  provider: string;
  providerName: string;
}

interface ModelListProps {
  rows: ModelRow[];
  /** The providers for which any typed id may be used. */
  providers: { id: string; name: string }[];
  chosen?: { provider: string; model: string };
  onChoose: (row: ModelRow) => void;
}

const tokens = new Intl.NumberFormat('en', { notation: 'compact' });

function matching({ rows, providers }: ModelListProps, query: string): ModelRow[] {
  const id = query.trim();
  const words = id.toLowerCase().split(/\s+/);
  const found = rows.filter((row) =>
    words.every((word) => `${row.providerName} ${row.name} ${row.id}`.toLowerCase().includes(word)),
  );
  const canBeId = id && words.length === 1 && !rows.some((row) => row.id === id);
  const typed = (canBeId ? providers : []).map((provider) => ({
    id,
    name: `Use “${id}”`,
    efforts: [],
    provider: provider.id,
    providerName: provider.name,
  }));
  return [...found.slice(0, MAX_ROWS), ...typed];
}

/** A search field over a list of models. The focus stays in the field, and the arrow keys move through the list. */
export function ModelList(props: ModelListProps) {
  const { chosen, providers, onChoose } = props;
  const listId = useId();
  const [query, setQuery] = useState('');
  const [moved, setMoved] = useState<number>();
  const shown = matching(props, query);
  const chosenAt = shown.findIndex((row) => row.provider === chosen?.provider && row.id === chosen.model);
  const active = Math.min(moved ?? Math.max(chosenAt, 0), shown.length - 1);

  function move(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || shown.length === 0) return;
    event.preventDefault();
    const next = (active + step + shown.length) % shown.length;
    setMoved(next);
    document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: 'nearest' });
  }

  return (
    <div className="model-list">
      <TextField
        label="Model"
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- It is an input, with a list of its own.
        role="combobox"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={active >= 0 ? `${listId}-${active}` : undefined}
        placeholder="Search, or type a model's id"
        spellCheck={false}
        // oxlint-disable-next-line jsx-a11y/no-autofocus -- It appears when the user asks to choose a model.
        autoFocus
        value={query}
        onChange={(text) => {
          setQuery(text);
          setMoved(0);
        }}
        onKeyDown={move}
        onEnter={() => shown[active] && onChoose(shown[active])}
      />
      {/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events -- The field takes the keys. */}
      <div id={listId} role="listbox" aria-label="Models" className="model-options" hidden={shown.length === 0}>
        {shown.map((row, index) => (
          <div
            key={`${row.provider}/${row.id}`}
            id={`${listId}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            className="menu-item model-option"
            title={row.id}
            onPointerMove={() => setMoved(index)}
            onClick={() => onChoose(row)}
          >
            <span className="truncate">{row.name}</span>
            <small className="faint">
              {[providers.length > 1 && row.providerName, row.contextWindow && tokens.format(row.contextWindow)]
                .filter(Boolean)
                .join(' · ')}
            </small>
            <Check visibility={index === chosenAt ? undefined : 'hidden'} />
          </div>
        ))}
      </div>
      {shown.length === 0 && <p className="model-note faint">No model is listed{query && ' by that name'}.</p>}
    </div>
  );
}
