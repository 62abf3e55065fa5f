// Two short tunes, made on the spot. They play only if the preference is on.
import { preferences } from "./preferences.js";

/** Each note's pitch in hertz. */
const TUNES = { turn: [660, 880], hurry: [990, 990, 990] };
const NOTE_SECONDS = 0.14;

/** @type {AudioContext | undefined} */
let context;

/** @param {keyof typeof TUNES} tune */
export function sound(tune) {
  // Before the first click a browser would hold the notes back, and play them late.
  if (!preferences.value.sound || navigator.userActivation?.hasBeenActive === false) return;
  context ??= new AudioContext();
  context.resume();
  for (const [place, frequency] of TUNES[tune].entries()) {
    const start = context.currentTime + place * NOTE_SECONDS;
    const [note, volume] = [new OscillatorNode(context, { frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  }
}
