import type { VNode } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import * as v from "valibot";
import { Select } from "../parts/fields";
import { OpenButton, type OpenedFile } from "../parts/files";
import { Heading } from "../parts/page";
import { Notes, Problem, Waiting } from "../parts/status";
import { useWork } from "../storage/useWork";
import type { Entry } from "../wasm/play";
import { messageOf } from "../workers/connection";
import { useTable } from "../workers/useTable";
import { Replay } from "./Replay";

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
/** The place in the period games. That in a reader's own file is not kept, as the file is not. */
const PlaceSchema = v.object({ index: Count, at: Count });
const START = { index: 0, at: 0 };

interface Listing {
  titles: string[];
  warnings: string[];
  isOwn: boolean;
}

export function GamesPage(): VNode {
  const table = useTable();
  const { remote, engines, failure } = table;
  const kept = useWork("place", PlaceSchema, START);
  const [ownPlace, setOwnPlace] = useState(START);
  const [listing, setListing] = useState<Listing>();
  const [shown, setShown] = useState<{ listing: Listing; index: number; entry: Entry }>();
  const [problem, setProblem] = useState<string>();

  const open = useCallback(
    (file?: OpenedFile): void => {
      remote.open(file).then(
        (opened) => {
          setOwnPlace(START);
          setListing({ ...opened, isOwn: file !== undefined });
          setProblem(undefined);
        },
        (error: unknown) => setProblem(messageOf(error)),
      );
    },
    [remote],
  );
  useEffect(() => {
    if (engines) open();
  }, [engines, open]);

  const [{ index, at }, go] = listing?.isOwn ? [ownPlace, setOwnPlace] : [kept.work, kept.edit];
  useEffect(() => {
    if (!listing) return;
    remote.entry(index).then(
      (entry) => setShown({ listing, index, entry }),
      (error: unknown) => setProblem(messageOf(error)),
    );
  }, [remote, listing, index]);

  return (
    <>
      <Heading title="Period games">
        Step through the tournament games of the original programs, and see what the reconstruction
        would have played.
      </Heading>
      <Problem text={failure ?? problem} />
      {listing ? (
        <div class="row">
          <Select
            label="Game"
            isWide
            value={String(index)}
            options={listing.titles.map((title, number) => [String(number), title])}
            onChange={(number) => go({ index: Number(number), at: 0 })}
          />
          <OpenButton label="Open PGN, EPD or FEN…" onOpen={open} onProblem={setProblem} />
          {listing.isOwn && (
            <button type="button" onClick={() => open()}>
              Back to the period games
            </button>
          )}
        </div>
      ) : (
        !failure && <Waiting progress={{ stage: "Loading the engines", done: 0, total: 0 }} />
      )}
      <Notes notes={listing?.warnings} />
      {engines && shown && shown.listing === listing && shown.index === index && (
        <Replay
          table={table}
          engines={engines}
          index={index}
          entry={shown.entry}
          at={at}
          onGo={(to) => go({ index, at: to })}
        />
      )}
    </>
  );
}
