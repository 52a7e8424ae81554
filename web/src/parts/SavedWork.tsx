import type { VNode } from "preact";
import { useReducer, useState } from "preact/hooks";
import type { Shelf } from "../storage/shelf";

/** The other pieces of work on a shelf, to open or to delete. */
export function SavedWork<Work>(props: {
  label: string;
  shelf: Shelf<Work>;
  titleOf: (work: Work) => string;
  onOpen: (work: Work, key: string) => void;
}): VNode {
  const { shelf } = props;
  const [isOpen, setOpen] = useState(false);
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  const others = isOpen ? shelf.list().filter(({ key }) => key !== shelf.openKey) : [];
  const remove = (key: string, title: string): void => {
    if (confirm(`Delete ${title}?`)) shelf.remove(key);
    refresh(undefined);
  };
  return (
    <details onToggle={(it) => setOpen(it.currentTarget.open)}>
      <summary>{props.label}</summary>
      {others.length === 0 && <p class="faint">This browser holds no others yet.</p>}
      <ul class="saved">
        {others.map(({ key, saved, work }) => (
          <li key={key}>
            <span>
              {props.titleOf(work)} <span class="faint">{new Date(saved).toLocaleString()}</span>
            </span>
            <button type="button" onClick={() => props.onOpen(work, key)}>
              Open
            </button>
            <button type="button" onClick={() => remove(key, props.titleOf(work))}>
              Delete
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
