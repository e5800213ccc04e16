// Spreads work over animation frames, so that the page stays responsive to input meanwhile.

/** In milliseconds. The layout and painting of what the tasks create take several times as long. */
const frameBudget = 6;

export class TaskQueue {
  private tasks: (() => void)[] = [];
  private isScheduled = false;

  /** Runs `task` before a later paint, after the tasks that were added earlier. */
  addTask(task: () => void): void {
    this.tasks.push(task);
    this.scheduleTasks();
  }

  cancelTasks(): void {
    this.tasks = [];
  }

  private scheduleTasks(): void {
    if (this.isScheduled || this.tasks.length === 0) return;
    this.isScheduled = true;
    requestAnimationFrame(() => {
      this.isScheduled = false;
      const deadline = performance.now() + frameBudget;
      do this.tasks.shift()?.();
      while (this.tasks.length > 0 && performance.now() < deadline);
      this.scheduleTasks();
    });
  }
}
