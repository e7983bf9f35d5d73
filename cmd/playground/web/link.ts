import { bytesOf, fromBase64, toBase64 } from "./bytes";
import type { State } from "./protocol";
import { isState, isString, listOf, objectOf } from "./shape";

/** A notebook as a link holds it. */
export interface Shared {
  /** What the first cell found. */
  start: State;
  cells: string[];
  /** The files that the cells name, in base64. */
  files: { name: string; data: string }[];
}

const mark = "#notebook";
const format = `${mark}1=`;
const maxBytes = 2_000_000;

const isShared = objectOf<Shared>({
  start: isState,
  cells: listOf(isString),
  files: listOf(objectOf({ name: isString, data: isString })),
});

export function isLink(fragment: string): boolean {
  return fragment.startsWith(mark);
}

/** Returns the fragment of a link, or nothing if the notebook is too big for one. */
export async function toFragment(shared: Shared): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(shared)]);
  if (json.size > maxBytes) {
    return undefined;
  }
  const packed = await bytesOf(new Response(json.stream().pipeThrough(new CompressionStream("deflate"))));
  const fragment = format + toBase64(packed).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return fragment.length < maxBytes ? fragment : undefined; // Chromium opens no longer address
}

/** Returns the notebook in a fragment, or throws an Error that says what is wrong with it. */
export async function fromFragment(fragment: string): Promise<Shared> {
  if (!fragment.startsWith(format)) {
    throw new Error("it needs a later skiff");
  }
  let size = 0;
  const bound = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      size += chunk.length;
      if (size > maxBytes) {
        throw new RangeError();
      }
      next.enqueue(chunk);
    },
  });
  try {
    const packed = fromBase64(fragment.slice(format.length).replaceAll("-", "+").replaceAll("_", "/"));
    const json = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bound);
    const shared: unknown = await new Response(json).json();
    if (isShared(shared)) {
      for (const file of shared.files) {
        atob(file.data);
      }
      return shared;
    }
  } catch {
    // The message below covers every fault.
  }
  throw new Error(size > maxBytes ? "it holds too much" : "it is damaged, or was cut short");
}
