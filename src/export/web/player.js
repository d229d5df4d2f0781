// Plays the page's animated pictures by setting their clocks, and its sound if it has any.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} parent
 * @returns {T[]}
 */
const all = (selector, kind, parent = document) =>
  [...parent.querySelectorAll(selector)].flatMap((element) => (element instanceof kind ? [element] : []));

const [main] = all("main", HTMLElement);
const [scrub] = all("#scrub", HTMLInputElement);
const [speed] = all("#speed", HTMLSelectElement);
const [playButton, backButton, forwardButton] = all("#controls button", HTMLButtonElement);
const soundButton = all("#sound", HTMLButtonElement).at(0);
const [time] = all("#time", HTMLElement);
const pictures = all("figure > svg", SVGSVGElement);
const lists = all("ol", HTMLOListElement).map((list) => ({ list, buttons: all("button", HTMLButtonElement, list) }));
const ticksPerSecond = Number(main.dataset.ticksPerSecond);
const first = Number(scrub.min);
const last = Number(scrub.max);
const start = Number(main.dataset.start);

/** It falls between two while the film plays. */
let tick = start;
/** The request for the next frame, or 0 while the film is paused. */
let request = 0;
/** A browser gives sound only after a click or a key, so this is made when it is first turned on.
 * @type {Promise<{context: AudioContext, buffer: AudioBuffer}> | undefined} */
let audio;
/** While sound plays: how to stop it, and the tick that is being heard.
 * @type {{stop: () => void, tick: () => number} | undefined} */
let sounding;

/** Gives an animation the keys that `packing.rs` has packed.
 * @param {SVGAnimationElement} animation */
function unpackKeys(animation) {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const numbers = (animation.dataset.keys?.match(/[g-z0-9+/]*[A-Za-f]/g) ?? []).map((word) => {
    const whole = [...word].reduceRight((sum, digit) => sum * 32 + (digits.indexOf(digit) % 32), 0);
    return whole % 2 ? (1 - whole) / 2 : whole / 2;
  });
  const [timeDecimals, decimals, count] = numbers.splice(0, 3);
  const times = [];
  const values = [];
  let key = new Array(count + 1).fill(0);
  for (let at = 0; at < numbers.length; at += key.length) {
    key = key.map((number, index) => number + numbers[at + index]);
    times.push(key[0] / 10 ** timeDecimals);
    values.push(key.slice(1).map((number) => number / 10 ** decimals).join(" "));
  }
  animation.setAttribute("keyTimes", times.join(";"));
  animation.setAttribute("values", values.join(";"));
}

all("[data-keys]", SVGAnimationElement).forEach(unpackKeys);

/** Undoes what `sound.rs` does.
 * @param {DOMStringMap} data */
async function loadAudio({ samples = "", rate }) {
  const context = new AudioContext();
  const text = atob(samples);
  const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const unzipped = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(unzipped).arrayBuffer());
  const block = 240;
  const blocks = bytes.length / (1 + 2 * block);
  const count = blocks * block;
  const buffer = context.createBuffer(2, count, Number(rate));
  const [left, right] = [buffer.getChannelData(0), buffer.getChannelData(1)];
  for (const channel of [0, 1]) {
    const misses = new Int8Array(bytes.buffer, blocks + channel * count, count);
    for (let index = 0, last = 0, before = 0; index < count; index++) {
      const sample = 1.6 * last - 0.7 * before + misses[index] * bytes[Math.floor(index / block)] ** 2;
      before = last;
      last = sample;
      left[index] += sample / 32768;
      right[index] += (channel ? -sample : sample) / 32768;
    }
  }
  return { context, buffer };
}

/** Starts the sound from the present tick, or stops it, to suit the controls. */
async function updateSound() {
  if (!audio) return;
  const { context, buffer } = await audio;
  sounding?.stop();
  sounding = undefined;
  if (!request || soundButton?.ariaPressed !== "true") return;
  const playbackRate = Number(speed.value);
  const source = new AudioBufferSourceNode(context, { buffer, playbackRate });
  source.connect(context.destination);
  source.start(0, (tick - first) / ticksPerSecond);
  const from = tick;
  const began = context.currentTime;
  const heardFor = () => Math.max(context.currentTime - began - (context.outputLatency || 0), 0);
  sounding = {
    stop: () => source.stop(),
    // Where there is no device, the sound's clock stands still.
    tick: () => (context.state === "running" ? from + heardFor() * playbackRate * ticksPerSecond : Number.NaN),
  };
}

function toggleSound() {
  if (!soundButton) return;
  soundButton.ariaPressed = String(soundButton.ariaPressed !== "true");
  audio ??= loadAudio(soundButton.dataset);
  updateSound();
}

/** @param {number} ticks */
function timestamp(ticks) {
  const hundredths = Math.floor((Math.floor(ticks) * 100) / ticksPerSecond);
  const parts = [hundredths / 6000, (hundredths / 100) % 60, hundredths % 100];
  const [minutes, seconds, rest] = parts.map((part) => String(Math.floor(part)).padStart(2, "0"));
  return `${minutes}:${seconds}.${rest}`;
}

function markLatestEvents() {
  for (const { list, buttons } of lists) {
    const latest = buttons.findLast((button) => Number(button.dataset.tick) <= tick);
    if (latest?.hasAttribute("aria-current")) continue;
    for (const button of buttons) {
      button.ariaCurrent = button.dataset.tick === latest?.dataset.tick ? "true" : null;
    }
    if (!list.matches(":hover")) list.scrollTop = (latest?.offsetTop ?? 0) - list.clientHeight / 2;
  }
}

/** @param {number} ticks */
function show(ticks) {
  tick = Math.max(first, Math.min(ticks, last));
  for (const picture of pictures) {
    const itsLast = Number(picture.parentElement?.dataset.last);
    picture.setCurrentTime((Math.min(tick, itsLast) - first) / ticksPerSecond);
  }
  scrub.value = String(Math.floor(tick));
  scrub.ariaValueText = timestamp(tick);
  time.textContent = `${timestamp(tick)} / ${timestamp(last)}`;
  markLatestEvents();
}

/** @param {number} ticks */
function pauseAt(ticks) {
  cancelAnimationFrame(request);
  request = 0;
  playButton.textContent = "Play";
  show(Math.floor(ticks));
  updateSound();
}

function play() {
  if (tick === last) show(start < last ? start : first);
  playButton.textContent = "Pause";
  /** @type {number | undefined} */
  let before;
  /** @param {number} now */
  const frame = (now) => {
    // A tab that was hidden goes on from where it was.
    const seconds = Math.min(now - (before ?? now), 250) / 1000;
    before = now;
    const next = tick + seconds * ticksPerSecond * Number(speed.value);
    // The sound's clock is the true one, but it moves in steps, so the picture only jumps to it when they part.
    const heard = sounding?.tick() ?? next;
    show(Math.abs(heard - next) > 1.5 ? heard : next);
    if (tick === last) pauseAt(last);
    else request = requestAnimationFrame(frame);
  };
  request = requestAnimationFrame(frame);
  updateSound();
}

const toggle = () => (request ? pauseAt(tick) : play());

/** @param {number} places */
function changeSpeed(places) {
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + places, speed.length - 1));
  updateSound();
}

/** @type {Record<string, (stride: number) => void>} */
const keys = {
  " ": toggle,
  ArrowLeft: (stride) => pauseAt(tick - stride),
  ArrowRight: (stride) => pauseAt(tick + stride),
  Home: () => pauseAt(first),
  End: () => pauseAt(last),
  "-": () => changeSpeed(-1),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  m: toggleSound,
  M: toggleSound,
};

addEventListener("keydown", (event) => {
  const opensMenu = event.key === " " && event.target === speed;
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement && !event.target.dataset.tick;
  if (!keys[event.key] || opensMenu || pressesButton || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key](event.shiftKey ? ticksPerSecond : 1);
});
playButton.onclick = toggle;
soundButton?.addEventListener("click", toggleSound);
speed.onchange = updateSound;
backButton.onclick = () => pauseAt(tick - 1);
forwardButton.onclick = () => pauseAt(tick + 1);
scrub.oninput = () => pauseAt(scrub.valueAsNumber);
for (const button of lists.flatMap(({ buttons }) => buttons)) {
  button.onclick = () => pauseAt(Number(button.dataset.tick));
}
for (const picture of pictures) {
  picture.onclick = toggle;
  picture.pauseAnimations();
}

/** An address that ends in `#t=4.25` shows that second, paused. Returns whether this one does. */
function followAddress() {
  const seconds = Number.parseFloat(new URLSearchParams(location.hash.slice(1)).get("t") ?? "");
  if (Number.isFinite(seconds)) pauseAt(Math.round(seconds * ticksPerSecond));
  return Number.isFinite(seconds);
}

addEventListener("hashchange", followAddress);
// A picture's clock doesn't start until the page has loaded.
addEventListener("load", () => {
  if (followAddress()) return;
  pauseAt(start);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const sight = new IntersectionObserver((changes) => {
    if (!changes.some((change) => change.isIntersecting)) return;
    sight.disconnect();
    if (!request && tick === start && start < last) play();
  });
  sight.observe(scrub);
});
