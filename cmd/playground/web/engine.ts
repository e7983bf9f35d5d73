import type { FromWorker, Reply, Request, ToWorker } from "./protocol";

declare const WORKER_SCRIPT: string;

export interface Message {
  request: Request;
  data?: Blob;
}

/** How a request ended: with nothing more to say, or with why it did not finish. */
export type Ending = undefined | string;

interface Job {
  message: Message;
  hear(reply: Reply): void;
  end(ending: Ending): void;
}

/** What outlasts a worker. */
export interface Memory {
  /** Returns the messages that bring a new worker to where the last one was. */
  recall(): Message[];
  /** Hears every reply. */
  hear(reply: Reply, data?: Blob): void;
}

interface Runner {
  worker: Worker;
  ready: boolean;
  recalled: boolean;
}

/**
 * The engine as the page sees it: a queue of requests, served one at a time by a worker.
 * A worker hears nothing while it computes, so Stop ends it, and a spare takes over.
 */
export class Engine {
  /** Hears when work starts or ends, and of its steps so far. */
  onWork: (working: boolean, steps?: number) => void = () => {};
  /** Hears why no worker can be started. */
  onFailure: (why: string) => void = () => {};

  private readonly url = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  private module?: WebAssembly.Module;
  private runner?: Runner;
  private spare?: Runner;
  private failure?: string;
  private queue: Job[] = [];
  private job?: Job;
  private asking = false;

  constructor(private readonly memory: Memory) {}

  /** Starts the first worker on the packed program. Requests may be made before. */
  start(packed: string): void {
    this.runner = this.spawn({ packed });
  }

  get idle(): boolean {
    return !this.job && this.queue.length === 0;
  }

  request(request: Request, hear: (reply: Reply) => void = () => {}, data?: Blob): Promise<Ending> {
    return new Promise((end) => {
      this.queue.push({ message: { request, data }, hear, end });
      this.answer(undefined); // a question must not hold up what the user has gone on to
      this.advance();
    });
  }

  /** Answers the question in hand, if there is one, with a line or with the end of the input. */
  answer(text: string | undefined): void {
    if (this.asking) {
      this.asking = false;
      this.post({ request: { answer: { text: text ?? "", end: text === undefined } } });
      this.onWork(true);
    }
  }

  /** Ends the request in hand, and all that wait. */
  stop(): void {
    if (!this.idle) {
      this.abandon("Stopped.");
    }
  }

  private abandon(why: string): void {
    const { job, queue } = this;
    this.job = undefined;
    this.queue = [];
    this.asking = false;
    if (job && this.module) {
      this.runner?.worker.terminate();
      this.runner = this.spare ?? this.spawn({ module: this.module });
      this.spare = undefined;
    }
    if (this.runner) {
      this.runner.recalled = false; // what was dropped may have been bringing it up to date
    }
    job?.end(why);
    for (const waiting of queue) {
      waiting.end(this.failure ?? "Stopped.");
    }
    this.advance();
  }

  private spawn(program: ToWorker): Runner {
    const runner = { worker: new Worker(this.url), ready: false, recalled: false };
    runner.worker.onmessage = (event: MessageEvent<FromWorker>) => this.receive(runner, event.data);
    runner.worker.onerror = (event) => this.receive(runner, { died: event.message || "its worker failed" });
    runner.worker.postMessage(program);
    return runner;
  }

  private receive(from: Runner, message: FromWorker): void {
    if ("ready" in message) {
      from.ready = true;
      this.module = message.ready;
      this.advance();
    } else if (from !== this.runner) {
      if (from === this.spare) {
        this.spare = undefined; // all that a spare can do is die
      }
    } else if ("reply" in message) {
      this.relay(message.reply, message.data);
    } else if (from.ready && this.job) {
      this.abandon(`skiff had to start again: ${message.died}. Your definitions and files are as they were.`);
    } else if (from.ready && this.module) {
      this.runner = this.spawn({ module: this.module });
    } else {
      this.failure = `skiff cannot run in this browser: ${message.died}`;
      this.onFailure(this.failure);
      this.advance();
    }
  }

  private relay(reply: Reply, data?: Blob): void {
    const job = this.job;
    this.memory.hear(reply, data);
    job?.hear(reply);
    if (reply.steps) {
      this.onWork(true, reply.steps);
    } else if (reply.ask !== undefined) {
      this.asking = true;
      this.onWork(false);
      if (this.queue.length > 0) {
        this.answer(undefined);
      }
    } else if (reply.done) {
      this.job = undefined;
      job?.end(undefined);
      this.advance();
    }
  }

  /** Starts the next job, if it can. With none to do, it readies a spare. */
  private advance(): void {
    if (this.failure && !this.idle) {
      this.abandon(this.failure);
      return;
    }
    this.onWork(!this.idle && !this.asking);
    if (this.job || !this.runner?.ready || !this.module) {
      return;
    }
    if (!this.runner.recalled && this.queue.length > 0) {
      this.runner.recalled = true;
      const first = this.queue[0];
      const end = (ending: Ending) => ending && first?.end(ending);
      this.queue.unshift(...this.memory.recall().map((message) => ({ message, hear() {}, end })));
    }
    this.job = this.queue.shift();
    if (this.job) {
      this.post(this.job.message);
    } else {
      this.spare ??= this.spawn({ module: this.module });
    }
  }

  private post(message: Message): void {
    this.runner?.worker.postMessage(message);
  }
}

/** Returns a function that starts work. Calls made meanwhile have it done once more, and not once each. */
export function latest(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let wanted = false;
  const loop = async () => {
    while (wanted) {
      wanted = false;
      await work();
    }
    running = undefined;
  };
  return () => {
    wanted = true;
    running ??= loop();
    return running;
  };
}
