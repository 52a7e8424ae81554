import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";
import type * as v from "valibot";
import { messageOf } from "../workers/connection";
import { isLink, readLink } from "./link";
import { Shelf } from "./shelf";

export const NOT_SAVED =
  "The browser's storage is full or turned off, so this will not survive a reload.";

export interface Desk<Work> {
  work: Work;
  /** Counts the pieces that have been opened, so that results of the last can be dropped. */
  opened: number;
  shelf: Shelf<Work>;
  /** What has gone wrong with a link, or with saving. */
  problem?: string;
  edit: (change: Partial<Work>) => void;
  /** Puts the present piece away, and opens one from the shelf or else a new one. */
  open: (work: Work, key?: string) => void;
}

/** The work that a page has open. It is saved with each change, and a link opens as a new piece. */
export function useWork<Work extends object>(
  kind: string,
  schema: v.GenericSchema<unknown, Work>,
  blank: Work,
): Desk<Work> {
  const shelf = useMemo(() => new Shelf(kind, schema), [kind, schema]);
  const [state, setState] = useState(() => ({ work: shelf.reopen() ?? blank, opened: 0 }));
  const [problem, setProblem] = useState<string>();
  const latest = useRef(state.work);

  const edit = useCallback(
    (change: Partial<Work>) => {
      const work = (latest.current = { ...latest.current, ...change });
      setState(({ opened }) => ({ work, opened }));
      setProblem(shelf.save(work, false) ? undefined : NOT_SAVED);
    },
    [shelf],
  );

  const open = useCallback(
    (work: Work, key?: string) => {
      shelf.take(key);
      latest.current = work;
      setState(({ opened }) => ({ work, opened: opened + 1 }));
      setProblem(key !== undefined || shelf.save(work, true) ? undefined : NOT_SAVED);
    },
    [shelf],
  );

  useEffect(() => {
    const follow = (): void => {
      const { hash } = location;
      if (!isLink(hash)) return;
      // Or a reload would open the link again, in place of what has been made of it.
      history.replaceState(null, "", location.pathname + location.search);
      readLink(hash, schema).then(open, (error: unknown) => setProblem(messageOf(error)));
    };
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [open, schema]);

  return { ...state, shelf, problem, edit, open };
}
