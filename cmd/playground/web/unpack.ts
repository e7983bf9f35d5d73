/** Undoes pack in build.go, and compiles the program as it comes. */
export function unpack(packed: string): Promise<WebAssembly.Module> {
  const wasm = new Blob([fromAscii85(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
}

function fromAscii85(packed: string): Uint8Array<ArrayBuffer> {
  const text = packed.replaceAll("z", "!!!!!"); // a z is short for four zero bytes
  const digits = new TextEncoder().encode(text);
  const bytes = new DataView(new ArrayBuffer(Math.ceil(digits.length / 5) * 4));
  for (let group = 0; group * 5 < digits.length; group++) {
    let value = 0;
    for (let i = group * 5; i < group * 5 + 5; i++) {
      const code = digits[i] ?? 117; // a last, short group is padded with u
      value = value * 85 + (code === 126 ? 60 : code) - 33; // a ~ stands for a <
    }
    bytes.setUint32(group * 4, value);
  }
  return new Uint8Array(bytes.buffer, 0, Math.floor((digits.length * 4) / 5));
}
