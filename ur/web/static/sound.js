// The game's sounds, synthesised with Web Audio.

import { paced, settings } from "./settings.js";

let audio = null;

// A browser lets sound begin only during a click or a key press.
function wake() {
  if (!settings.sound) return;
  audio ??= new AudioContext();
  audio.resume();
}

for (const type of ["click", "keydown", "change"]) addEventListener(type, wake);

/** Plays `source` through `last`, from `delay` seconds on, with a quick attack and a decay over `seconds`. */
function strike(source, last, delay, seconds, volume) {
  const [start, envelope] = [audio.currentTime + delay, new GainNode(audio, { gain: 0 })];
  envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume, start + 0.003);
  envelope.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  last.connect(envelope).connect(audio.destination);
  source.start(start);
  source.stop(start + seconds);
}

/** Stone on wood: a burst of noise through a band-pass filter. */
function knock(frequency, delay, volume) {
  const buffer = audio.createBuffer(1, audio.sampleRate / 10, audio.sampleRate);
  buffer.getChannelData(0).set(Float32Array.from({ length: buffer.length }, () => 2 * Math.random() - 1));
  const noise = new AudioBufferSourceNode(audio, { buffer });
  strike(noise, noise.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency, Q: 5 })), delay, 0.1, volume);
}

/** Plucked notes, one after another, in semitones above the A of 440 Hz. */
function pluck(notes, gap, seconds = 0.5) {
  for (const [index, note] of notes.entries()) {
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: 440 * 2 ** (note / 12) });
    strike(tone, tone, index * gap, seconds, 0.16);
  }
}

const SOUNDS = {
  dice() {
    for (const time of [0, 0.07, 0.17, 0.24, 0.34, 0.41])
      knock(1800 + 1400 * Math.random(), paced(time), 1.2 - 2 * time);
  },
  move: () => knock(700, 0, 2.5),
  capture() {
    knock(1500, 0, 2.2);
    pluck([-12, -18], 0.08, 0.3);
  },
  rosette: () => pluck([7, 14], 0.09),
  home: () => pluck([0, 7, 12], 0.07),
  win: () => pluck([0, 4, 7, 12, 16], 0.13, 1.1),
  loss: () => pluck([0, -4, -9], 0.22, 1.1),
  turn: () => pluck([12, 12], 0.15, 0.3),
};

export function playSound(name) {
  if (settings.sound && audio?.state === "running") SOUNDS[name]();
}
