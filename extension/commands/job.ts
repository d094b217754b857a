/** Runs `work` on request, never twice at the same time. All requests made during one run share a single further run. */
export class Job {
  private readonly work: () => Promise<unknown>
  private isRunning = false
  private isRequested = false

  /** `work` must not reject. */
  constructor(work: () => Promise<unknown>) {
    this.work = work
  }

  request(): void {
    this.isRequested = true
    if (!this.isRunning) void this.run()
  }

  private async run(): Promise<void> {
    this.isRunning = true
    while (this.isRequested) {
      this.isRequested = false
      await this.work()
    }
    this.isRunning = false
  }
}
