// Plays the game's sounds through Web Audio. A worker makes them.

import { GameWorker } from "./workers.js";

/** In seconds. A level gets two thirds of the way to its target in this time. */
const GLIDE = 0.02;
const FADE_OUT = 0.6;
/** The presses after which a browser allows sound. */
const PRESSES = ["keydown", "pointerdown", "pointerup", "touchend"];

/** @typedef {{ source: AudioBufferSourceNode, level: GainNode }} Voice */

/** @type {GameWorker} */
let worker;
let sampleRate = 0;
/** @type {AudioContext | undefined} */
let context;
/** @type {{ effects: AudioBuffer[], loops: AudioBuffer[] } | undefined} */
let sounds;
/** @type {Voice[]} */
const loops = [];
/** @type {Uint8Array | undefined} */
let wantedPiece;
let isComposing = false;
/** @type {Voice | undefined} */
let music;
let musicGain = 0;

/** @param {Float32Array<ArrayBuffer>} channels All of the left, then all of the right. */
function toBuffer(channels) {
  const length = channels.length / 2;
  const buffer = new AudioBuffer({ length, numberOfChannels: 2, sampleRate });
  buffer.copyToChannel(channels.subarray(0, length), 0);
  buffer.copyToChannel(channels.subarray(length), 1);
  return buffer;
}

/**
 * @param {string} name
 * @param {number} count
 */
function renderEach(name, count) {
  return Promise.all(Array.from({ length: count }, (_, index) => worker.call(name, [index]).then(toBuffer)));
}

/**
 * @param {number} effectCount
 * @param {number} loopCount
 * @param {number} rate
 */
export function makeSounds(effectCount, loopCount, rate) {
  worker = new GameWorker();
  sampleRate = rate;
  Promise.all([renderEach("renderEffect", effectCount), renderEach("renderLoop", loopCount)])
    .then(([effects, loops]) => (sounds = { effects, loops }))
    .catch(console.error);
  for (const press of PRESSES) {
    window.addEventListener(press, wake, { capture: true });
  }
  // A pad's press sends no event, but its first one connects it.
  window.addEventListener("gamepadconnected", wake);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) {
      context?.suspend();
    } else {
      context?.resume();
    }
  });
}

function wake() {
  context ??= new AudioContext({ latencyHint: "interactive", sampleRate });
  if (context.state !== "running") {
    context.resume().catch(console.warn);
  }
}

export function isReady() {
  return sounds !== undefined && context?.state === "running";
}

/**
 * @param {AudioContext} context
 * @param {AudioBufferSourceOptions} sound
 * @param {number} gain
 * @returns {Voice}
 */
function startVoice(context, sound, gain) {
  const source = new AudioBufferSourceNode(context, sound);
  const level = new GainNode(context, { gain });
  source.connect(level).connect(context.destination);
  source.addEventListener("ended", () => level.disconnect());
  source.start();
  return { source, level };
}

/**
 * @param {number} index
 * @param {number} gain
 * @param {number} pitch
 */
export function playEffect(index, gain, pitch) {
  if (context && sounds) {
    startVoice(context, { buffer: sounds.effects[index], playbackRate: pitch }, gain);
  }
}

/**
 * @param {number} index
 * @param {number} gain
 * @param {number} pitch
 */
export function steerLoop(index, gain, pitch) {
  if (context && sounds) {
    loops[index] ??= startVoice(context, { buffer: sounds.loops[index], loop: true }, 0);
    loops[index].level.gain.setTargetAtTime(gain, context.currentTime, GLIDE);
    loops[index].source.playbackRate.setTargetAtTime(pitch, context.currentTime, GLIDE);
  }
}

/** @param {Uint8Array} piece A score or an Ogg Vorbis file. */
export function playMusic(piece) {
  wantedPiece = piece;
  if (context && music) {
    music.level.gain.setTargetAtTime(0, context.currentTime, FADE_OUT / 5);
    music.source.stop(context.currentTime + FADE_OUT);
    music = undefined;
  }
  if (!isComposing) {
    isComposing = true;
    composeWantedPiece()
      .catch(console.error)
      .finally(() => (isComposing = false));
  }
}

/** A piece that stops being wanted while it is made is dropped, and those asked for meanwhile are never begun. */
async function composeWantedPiece() {
  while (context && wantedPiece !== undefined) {
    const piece = wantedPiece;
    const channels = await worker.call("renderMusic", [piece]).catch(console.error);
    if (piece !== wantedPiece) {
      continue;
    }
    wantedPiece = undefined;
    if (channels?.length > 0) {
      music = startVoice(context, { buffer: toBuffer(channels), loop: true }, 0);
      setMusicGain(musicGain);
    }
  }
}

/** @param {number} gain */
export function setMusicGain(gain) {
  musicGain = gain;
  if (context) {
    music?.level.gain.setTargetAtTime(gain, context.currentTime, GLIDE);
  }
}
