/** Holds one search to the wall clock. Times are in seconds. */
export class Pacer {
  /** The simulated time and the wall clock's from which the pace is reckoned. */
  private readonly origin: { simulated: number; wall: number };

  /** `speed` is a multiple of period speed, or 0 for no waiting. */
  constructor(
    private readonly speed: number,
    private simulated: number,
  ) {
    this.origin = { simulated, wall: now() };
  }

  reach(simulated: number): void {
    this.simulated = simulated;
  }

  get reached(): number {
    return this.simulated;
  }

  isDue(): boolean {
    const allowed = (now() - this.origin.wall) * this.speed;
    return this.speed === 0 || this.simulated - this.origin.simulated <= allowed;
  }

  /** The multiple of period speed so far, once the search has run long enough to tell. */
  measured(): number | undefined {
    const wall = now() - this.origin.wall;
    return wall < 0.5 ? undefined : (this.simulated - this.origin.simulated) / wall;
  }
}

export function now(): number {
  return performance.now() / 1000;
}
