// What the game's program exports. wasm-bindgen writes game.js from the Rust.

export default function init(options: { module_or_path: WebAssembly.Module | BufferSource }): Promise<unknown>;

export function play(): void;

/** Each of these gives all of the left channel, then all of the right. */
export function renderEffect(index: number): Float32Array;
export function renderLoop(index: number): Float32Array;
export function renderMusic(name: string): Float32Array;
