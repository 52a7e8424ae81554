import type { Game, GameView, Glimpse } from "../wasm/play";
import { Pacer, now } from "./pacer";

/** What the page is told, up to ten times a second. */
export interface Update {
  /** Present if the game has changed. */
  view?: GameView;
  glimpse: Glimpse;
  /** The multiple of period speed at which the latest search has run. */
  pace?: number;
  /** The settings of an engine that waits for the compiler. */
  uncompiled?: string;
}

/** The seconds between updates, and the longest that an order from the page waits. */
const FRAME = 0.1;
const BURST = 0.05;
const REST_MS = 15;

/** Runs a game's searches, paced against the wall clock, and keeps a person's time. */
export class Table {
  private game?: Game;
  private speed = 1;
  private isPaused = false;
  private pacer?: Pacer;
  private pace?: number;
  private turnBegan = now();
  private hasBegun = false;
  private lastFrame = 0;
  /** The last update, so that a page at rest is not drawn again. */
  private told = "";
  private timer?: ReturnType<typeof setTimeout>;
  /** A timer would add some milliseconds to every burst, which a slow machine cannot spare. */
  private readonly atOnce = new MessageChannel();
  private isQueued = false;

  constructor(
    private readonly tell: (update: Update) => void,
    private readonly fail: (error: unknown) => void,
  ) {
    this.atOnce.port1.onmessage = () => {
      this.isQueued = false;
      this.tick();
    };
  }

  seat(game: Game | undefined): void {
    this.game?.free();
    this.game = game;
    this.pace = undefined;
    this.beginTurn();
  }

  /** Makes a change to the game, which begins a turn. */
  change(make: (game: Game, seconds: number) => void): void {
    if (this.game) make(this.game, this.personsTime());
    this.beginTurn();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.repace(speed);
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.repace(this.speed);
  }

  hurry(): void {
    this.game?.hurry();
    this.repace(0);
  }

  private repace(speed: number): void {
    this.pacer &&= new Pacer(speed, this.pacer.reached);
  }

  /** No clock runs before the first move. */
  private personsTime(): number {
    return this.hasBegun ? now() - this.turnBegan : 0;
  }

  private beginTurn(): void {
    const view = this.game?.view();
    this.pacer = undefined;
    this.turnBegan = now();
    this.hasBegun = view !== undefined && view.diagrams.length > 1;
    this.update(view);
    this.schedule(true);
  }

  private update(view?: GameView): void {
    this.lastFrame = now();
    if (!this.isPaused) this.pace = this.pacer?.measured() ?? this.pace;
    if (!this.game) return;
    const glimpse = this.game.glimpse(this.personsTime());
    const news = { glimpse, pace: this.pace, uncompiled: this.game.uncompiled() };
    const [last, next] = [this.told, JSON.stringify(news)];
    this.told = next;
    if (view || next !== last) this.tell({ view, ...news });
  }

  private schedule(isUrgent: boolean): void {
    clearTimeout(this.timer);
    if (!isUrgent) {
      this.timer = setTimeout(() => this.tick(), this.pacer ? REST_MS : FRAME * 1000);
    } else if (!this.isQueued) {
      this.isQueued = true;
      this.atOnce.port2.postMessage(undefined);
    }
  }

  private tick(): void {
    try {
      if (this.game) this.advance(this.game);
    } catch (error) {
      // After a trap the game cannot even be freed, but another can be seated.
      this.game = undefined;
      this.fail(error);
    }
  }

  private advance(game: Game): void {
    const canThink = game.isEngineToMove() && !this.isPaused && !game.uncompiled();
    const end = now() + BURST;
    while (canThink && (this.pacer?.isDue() ?? true) && now() < end) {
      const simulated = game.think();
      if (simulated === undefined) {
        this.pace = this.pacer?.measured() ?? this.pace;
        this.beginTurn();
        return;
      }
      // The pace is reckoned from here, since the first slice may have booted the machine.
      (this.pacer ??= new Pacer(this.speed, simulated)).reach(simulated);
    }
    if (now() - this.lastFrame >= FRAME) this.update();
    this.schedule(canThink && (this.pacer?.isDue() ?? true));
  }
}
