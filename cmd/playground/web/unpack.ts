/** Undoes pack in build.go, and compiles the program as it comes. */
export function unpack(packed: string): Promise<WebAssembly.Module> {
  const wasm = new Blob([fromSevenBits(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
}

function fromSevenBits(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Math.floor((text.length * 7) / 8));
  let held = 0;
  let count = 0;
  for (let from = 0, to = 0; from < text.length; from++) {
    held = (held << 7) | (text.charCodeAt(from) & 0x7f);
    count += 7;
    if (count >= 8) {
      count -= 8;
      bytes[to++] = held >> count;
    }
  }
  return bytes;
}
