/** Work that any number of changes may call for. Runs never overlap, and all calls during one share the next. */
export class Job {
  private readonly work: () => Promise<unknown>
  private isRunning = false
  private isWanted = false

  /** `work` must not reject. */
  constructor(work: () => Promise<unknown>) {
    this.work = work
  }

  request(): void {
    this.isWanted = true
    if (!this.isRunning) void this.run()
  }

  private async run(): Promise<void> {
    this.isRunning = true
    while (this.isWanted) {
      this.isWanted = false
      await this.work()
    }
    this.isRunning = false
  }
}
