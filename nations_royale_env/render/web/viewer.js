// The replay viewer: it unpacks the frames that viewer.py stored, and shows the one for a tick.

const RIVALS_CHARTED = 5;

function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

async function unpackNumbers(text) {
  const bytes = new Uint8Array(await inflate(text).arrayBuffer()), count = bytes.length / 4;
  return new Int32Array(count).map((_, at) => {
    const folded = bytes[at] | (bytes[at + count] << 8) | (bytes[at + 2 * count] << 16) | (bytes[at + 3 * count] << 24);
    return (folded >>> 1) ^ -(folded & 1);
  });
}

async function unpackFrames(film) {
  const frames = await inflate(film.facts).json();
  for (const [name, text] of Object.entries(film.changes)) {
    const changes = await unpackNumbers(text);
    let values = new Int32Array(CHART.names.length);
    frames.forEach((frame, index) => {
      frame[name] = values = values.map((value, province) => value + changes[province * frames.length + index]);
    });
  }
  for (const frame of frames) frame.counts = countProvinces(frame.owners);
  return frames;
}

async function unpackColumns(film) {
  const numbers = await unpackNumbers(film.columns), count = numbers.length / 7;
  let left_tick = 0;
  return Array.from({ length: count }, (_, index) => {
    const field = (row) => numbers[row * count + index];
    left_tick += field(0);
    const lands_tick = left_tick + field(5);
    return { left_tick, lands_tick, nation: field(1), troops: field(2), origin: field(3), target: field(4), gone: lands_tick - field(6) };
  });
}

function drawHistory(frames, diary, { player, palette }) {
  const end = frames.at(-1).tick || 1, total = CHART.names.length;
  const peaks = CHART.nations.map((_, nation) => Math.max(...frames.map((frame) => frame.counts[nation])) / total);
  const top = 1.08 * Math.max(CHART.seal, ...peaks);
  const x = (tick) => ((1000 * tick) / end).toFixed(1), y = (share) => (100 - (100 * share) / top).toFixed(1);
  const curve = (nation) => frames.map((frame) => `${x(frame.tick)} ${y(frame.counts[nation] / total)}`).join("L");
  const add = (attributes) => {
    const path = byId("history").appendChild(document.createElementNS(byId("history").namespaceURI, "path"));
    for (const [name, value] of Object.entries(attributes)) path.setAttribute(name, value);
  };
  add({ class: "goal", d: `M0 ${y(CHART.seal)}H1000` });
  add({ class: "own", d: `M-9 109L${curve(player)}H1009V109` });
  const rivals = [...peaks.keys()].filter((nation) => nation !== player).sort((a, b) => peaks[b] - peaks[a]);
  for (const nation of rivals.slice(0, RIVALS_CHARTED)) add({ stroke: palette[nation], d: `M${curve(nation)}` });
  add({ class: "refusals", d: diary.filter((entry) => entry.reason).map((entry) => `M${x(entry.tick)} 100V90`).join("") });
}

class Viewer {
  constructor(film, frames, columns, diary, talk) {
    Object.assign(this, { frames, columns, diary, talk, tick: 0, playing: false, end: frames.at(-1).tick });
    this.board = new Board(film);
    this.pointer = new Pointer(this.board);
    drawHistory(frames, diary, film);
    this.bindControls();
    this.go(CHART.second * (Number(new URLSearchParams(location.hash.slice(1)).get("t")) || 0));
  }

  bindControls() {
    const decision = CHART.decision, speed = byId("speed");
    const stop = (tick) => {
      this.play(false);
      this.go(tick);
    };
    const earlier = ({ shiftKey }) => stop((Math.ceil(this.tick / decision) - (shiftKey ? 12 : 1)) * decision);
    const later = ({ shiftKey }) => stop((Math.floor(this.tick / decision) + (shiftKey ? 12 : 1)) * decision);
    const shift = (by) => (speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1));
    const toggle = () => this.play(!this.playing);
    Object.assign(byId("scrubber"), { max: this.end, oninput: (event) => stop(event.target.valueAsNumber) });
    [byId("earlier").onclick, byId("play").onclick, byId("later").onclick] = [earlier, toggle, later];
    speed.onchange = () => speed.blur();
    bindKeys({
      " ": toggle,
      arrowleft: earlier,
      arrowright: later,
      arrowup: () => shift(1),
      arrowdown: () => shift(-1),
      home: () => stop(0),
      end: () => stop(this.end),
      r: () => stop(this.diary.find((entry) => entry.reason && entry.tick > this.tick)?.tick ?? this.tick),
    });
    if (!byId("tabs")) return;
    choice("tabs", (shown) => {
      for (const sheet of document.querySelectorAll(".sheet")) sheet.hidden = sheet.id !== shown;
    });
  }

  play(playing) {
    cancelAnimationFrame(this.nextStep);
    this.playing = playing;
    byId("play").textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    if (this.tick >= this.end) this.go(0);
    let before;
    const step = (now) => {
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
      before = now;
      this.go(this.tick + seconds * CHART.second * byId("speed").value);
      if (this.tick < this.end) this.nextStep = requestAnimationFrame(step);
      else this.play(false);
    };
    this.nextStep = requestAnimationFrame(step);
  }

  go(wanted) {
    const tick = (this.tick = clamp(wanted, 0, this.end)), { board } = this;
    const frame = this.frames.findLast((frame) => frame.tick <= tick), fresh = frame !== board.frame;
    board.show(frame, this.columns.filter((column) => column.left_tick <= tick && tick < column.gone), tick);
    byId("scrubber").value = tick;
    if (fresh) showStandings(board);
    byId("clock").textContent = clockText(tick);
    this.pointer.showTip();

    const entries = this.diary.filter((entry) => entry.tick <= tick), since = tick - (tick % CHART.decision);
    const listed = `${entries.length} ${Math.round(since)}`;
    if (listed === this.listed) return;
    this.listed = listed;
    showDiary(entries, Math.round(since));
    const [, prompt, reply] = this.talk.findLast(([asked]) => asked <= tick) ?? [];
    [byId("prompt").textContent, byId("reply").textContent] = [prompt, reply];
  }
}

(async () => {
  const film = JSON.parse(byId("film").textContent);
  const parts = [unpackFrames(film), unpackColumns(film), inflate(film.diary).json(), inflate(film.talk).json()];
  window.viewer = new Viewer(film, ...(await Promise.all(parts)));
})();
