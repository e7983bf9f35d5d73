// The worker runs the engine, and passes messages between it and the page.

import type { FromWorker, Reply, ToWorker } from "./protocol";
import { unpack } from "./unpack";

/** What wasm_exec.js and wasm/main.go put in the worker's scope, or look for there. */
interface Scope {
  Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
  fs: { writeSync(descriptor: number, bytes: Uint8Array): number };
  skiffRequest(json: string, data: Uint8Array): void;
  skiffReply(json: string, data: Uint8Array<ArrayBuffer>): void;
  postMessage(message: FromWorker): void;
  onmessage(event: MessageEvent<ToWorker>): void;
}

const scope = globalThis as unknown as Scope;

// Only Go's runtime writes to a descriptor, and only as it dies.
let lastWords = "";
scope.fs.writeSync = (_, bytes) => {
  lastWords += new TextDecoder().decode(bytes);
  return bytes.length;
};

function die(cause: unknown): void {
  const fatal = /^(?:fatal error|panic): (.*)/m.exec(lastWords);
  scope.postMessage({ died: fatal?.[1] ?? String(cause) });
}

scope.skiffReply = (json, data) => {
  const reply: Reply = JSON.parse(json);
  scope.postMessage(reply.wrote ? { reply, data: new Blob([data]) } : { reply });
};

async function hear(message: ToWorker): Promise<void> {
  if ("request" in message) {
    const data = message.data ? await message.data.arrayBuffer() : new ArrayBuffer(0);
    scope.skiffRequest(JSON.stringify(message.request), new Uint8Array(data));
    return;
  }
  const module = "module" in message ? message.module : await unpack(message.packed);
  const go = new scope.Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  go.run(instance).then(() => die("it has ended"), die);
  scope.postMessage({ ready: module });
}

scope.onmessage = (event) => hear(event.data).catch(die);
