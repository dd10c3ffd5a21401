// What the game's program exports. wasm-bindgen writes game.js from the Rust.

export default function init(options: { module_or_path: WebAssembly.Module | BufferSource }): Promise<unknown>;

export function play(): void;

/** Each of these gives all of the left channel, then all of the right. */
export function renderEffect(index: number): Float32Array;
export function renderLoop(index: number): Float32Array;
/** It takes a score or an Ogg Vorbis file. Silence is empty. */
export function renderMusic(piece: Uint8Array): Float32Array;

/** Gives why the replay does not verify on that built-in stage, or else an empty string. */
export function verifyReplay(stagePath: string, replay: Uint8Array): string;

/** These two are for workers, and give nothing if they fail. */
export function searchStage(request: Uint8Array, reportProgress: (fraction: number) => void): Uint8Array | undefined;
export function encodeScreenshot(width: number, height: number, rgba: Uint8Array): Uint8Array | undefined;
