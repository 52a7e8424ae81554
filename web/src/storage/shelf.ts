import * as v from "valibot";

const VERSION = 1;

/** One piece of work, as the browser keeps it. */
export interface Item<Work> {
  key: string;
  /** In milliseconds since 1970. */
  saved: number;
  /** Whether nobody has changed it yet, so that the next piece may take its place. */
  isUntouched: boolean;
  work: Work;
}

/**
 * Keeps all the work of one kind in the browser. Each piece has a key of its own, so that a new
 * game, a link or another tab never overwrites one.
 */
export class Shelf<Work> {
  private readonly prefix: string;
  private readonly record;
  /** The piece that this tab has open, and its text as this tab last saw it. */
  private open?: { key: string; text: string | null };

  constructor(kind: string, schema: v.GenericSchema<unknown, Work>) {
    this.prefix = `ironmate.${kind}.`;
    this.record = v.pipe(
      v.string(),
      v.parseJson(),
      v.object({
        version: v.literal(VERSION),
        saved: v.number(),
        isUntouched: v.boolean(),
        work: schema,
      }),
    );
  }

  /** Every piece, the latest first. */
  list(): Item<Work>[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const items = keys.filter((key) => key.startsWith(this.prefix)).map((key) => this.read(key));
    return items.filter((item) => item !== undefined).sort((one, other) => other.saved - one.saved);
  }

  get openKey(): string | undefined {
    return this.open?.key;
  }

  /** Opens the piece that this tab had before a reload, or else the latest. */
  reopen(): Work | undefined {
    const key = attempt(() => sessionStorage.getItem(this.prefix));
    const item = (key ? this.read(key) : undefined) ?? this.list()[0];
    if (item) this.take(item.key);
    return item?.work;
  }

  /** Has the next save go to this piece, or else to a new one. */
  take(key?: string): void {
    const left = this.open && this.read(this.open.key);
    if (left?.isUntouched && left.key !== key) this.remove(left.key);
    this.open = key === undefined ? undefined : { key, text: this.text(key) };
    if (key) attempt(() => sessionStorage.setItem(this.prefix, key));
  }

  /** Says whether the browser took it. If another tab has changed the piece, this one is a copy. */
  save(work: Work, isUntouched: boolean): boolean {
    const isOwn = this.open?.text === (this.open && this.text(this.open.key));
    const key = (isOwn ? this.open?.key : undefined) ?? this.freshKey();
    // Or merely to open a piece would make another tab's next change a copy.
    if (JSON.stringify(this.read(key)?.work) === JSON.stringify(work)) return true;
    const text = JSON.stringify({ version: VERSION, saved: Date.now(), isUntouched, work });
    const isSaved = attempt(() => {
      localStorage.setItem(key, text);
      sessionStorage.setItem(this.prefix, key);
      this.open = { key, text };
      return true;
    });
    return isSaved ?? false;
  }

  remove(key: string): void {
    attempt(() => localStorage.removeItem(key));
  }

  private freshKey(): string {
    return this.prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");
  }

  private text(key: string): string | null {
    return attempt(() => localStorage.getItem(key)) ?? null;
  }

  private read(key: string): Item<Work> | undefined {
    const parsed = v.safeParse(this.record, this.text(key));
    return parsed.success ? { key, ...parsed.output } : undefined;
  }
}

/** A browser may have its storage full, or turned off. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
