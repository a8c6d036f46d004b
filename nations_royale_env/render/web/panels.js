// What surrounds the map: the pointer and keys, the tooltip, the standings and the diary.
// Names and replies are only ever set as text.

const STANDINGS_SHOWN = 6;
const DIARY_SHOWN = 80;
const DRAG_PIXELS = 6;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function coloured(node, background, width = "") {
  Object.assign(node.style, { background, width });
  return node;
}

function clockText(tick) {
  const seconds = Math.floor(tick / CHART.second);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

const percentText = (share) => `${(100 * share).toFixed(1)}%`;
const costOf = (frame, province) => frame.garrisons[province] + frame.costsOverGarrisons[province];

function countProvinces(owners) {
  const counts = CHART.nations.map(() => 0);
  for (const owner of owners) if (owner !== CHART.neutral) counts[owner] += 1;
  return counts;
}

/** Make a row of buttons act as one choice. Return a function that chooses by value. */
function choice(id, onChoose) {
  const buttons = [...byId(id).children];
  const choose = (value) => {
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === value);
    onChoose(value);
  };
  for (const button of buttons) button.onclick = () => choose(button.value);
  return choose;
}

/** Bind keys, by their lower-case names, except while a form or a dialog has the focus. */
function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    const busy = event.target.closest("dialog, select") || event.ctrlKey || event.metaKey || event.altKey;
    if (!action || busy || (event.key === " " && event.target.matches("button:focus-visible"))) return;
    event.preventDefault();
    action(event);
  });
  // A clicked button gives up the focus, so that the space bar stays the clock's.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
}

function showStandings({ frame, player, palette }) {
  const { counts } = frame, total = CHART.names.length;
  const living = [...counts.keys()].filter((nation) => counts[nation]);
  living.sort((a, b) => counts[b] - counts[a] || (b === player) - (a === player));
  const shown = living.slice(0, STANDINGS_SHOWN);
  if (counts[player] && !shown.includes(player)) shown[STANDINGS_SHOWN - 1] = player;
  const bar = (nation, whole) => coloured(element("i", ""), palette[nation], `${(100 * counts[nation]) / whole}%`);
  byId("standings").replaceChildren(...shown.map((nation) => element("li", nation === player ? "own" : "",
    element("span", "muted", living.indexOf(nation) + 1),
    element("span", "", CHART.nations[nation]),
    bar(nation, counts[living[0]]),
    element("span", "num", percentText(counts[nation] / total)),
  )));
  const rivals = living.filter((nation) => nation !== player);
  byId("shares").replaceChildren(...[player, ...rivals].map((nation) => bar(nation, total)));
  byId("seal").style.left = percentText(CHART.seal);
  byId("nations-left").textContent = `${living.length} of ${counts.length} nations left`;
  byId("clock").textContent = clockText(frame.tick);
  byId("share").textContent = percentText(counts[player] / total);
  byId("gold").textContent = frame.gold.toLocaleString("en");
  byId("income").textContent = `+${frame.income}/s`;
  const [text, good] = frame.banner ?? [];
  Object.assign(byId("banner"), { hidden: !text, textContent: text, className: good ? "good" : "" });
}

/** List the latest entries first, and mark those from tick `since` on. */
function showDiary(entries, since = Infinity) {
  const lines = entries.slice(-DIARY_SHOWN).reverse().map(({ tick, kind, text, reason }) => element(
    "li", tick >= since ? `${kind} now` : kind,
    element("time", "", clockText(tick)), element("span", "", text),
    ...(reason ? [element("em", "", `Refused: ${reason}`)] : []),
  ));
  byId("diary").replaceChildren(...lines);
}

function provinceDetails({ frame, columns, palette }, province) {
  const owner = frame.owners[province], nation = CHART.capitals.indexOf(province);
  const seatOf = nation >= 0 && frame.counts[nation] ? nation : null;
  const built = CHART.buildings.flatMap((name, building) => {
    const level = levelOf(frame, province, building);
    return level ? [level > 1 ? `${name} ${level}` : name] : [];
  });
  const aim = frame.aims.find(([post]) => post === province)?.[1];
  const bound = columns.filter((column) => column.target === province);
  const lines = [
    [coloured(element("i", "swatch"), palette[owner]), CHART.nations[owner] ?? "Neutral", seatOf === owner ? " · capital" : ""],
    seatOf !== null && seatOf !== owner && [`Captured capital of ${CHART.nations[seatOf]}`],
    [`Garrison ${frame.garrisons[province]} of ${frame.caps[province]} · ${costOf(frame, province)} to take`],
    built.length && [`Buildings: ${built.join(", ")}`],
    aim !== undefined && [`Aimed at ${CHART.names[aim]}`],
    ...bound.slice(0, 4).map((column) => [`${column.troops} troops of ${CHART.nations[column.nation]} land at ${clockText(column.lands_tick)}`]),
  ];
  return lines.filter(Boolean).map((parts) => element("div", "", ...parts));
}

/**
 * Hover, pan, pinch and wheel. A page may also set `onTap(province, event)`, `onHover(province)`,
 * `grips(province)` to claim a drag that starts there, and `onDrop(from, to)` for its end.
 */
class Pointer {
  constructor(board) {
    Object.assign(this, { board, fingers: new Map(), press: null, verdict: null });
    const canvas = byId("marks"), { camera } = board;
    const spotOf = (event) => [event.offsetX, event.offsetY];
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.fingers.set(event.pointerId, spotOf(event));
      this.begin(event.button === 0);
    };
    canvas.onpointermove = (event) => {
      if (this.fingers.has(event.pointerId)) this.fingers.set(event.pointerId, spotOf(event));
      if (this.press) this.drag();
      else this.hover(spotOf(event));
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (this.fingers.delete(event.pointerId)) this.end(spotOf(event), event);
    };
    canvas.onpointerleave = (event) => event.pointerType === "mouse" && this.hover(null);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      camera.zoomBy(Math.exp(-clamp(event.deltaY, -150, 150) / 400), spotOf(event));
    }, { passive: false });

    const moves = {
      in: () => camera.zoomBy(1.5),
      out: () => camera.zoomBy(1 / 1.5),
      fit: () => camera.zoomBy(0),
      home: () => camera.goTo(CHART.capitals[board.player]),
    };
    for (const [name, move] of Object.entries(moves)) byId(`zoom-${name}`).onclick = move;
    bindKeys({ "+": moves.in, "=": moves.in, "-": moves.out, 0: moves.fit, h: moves.home });
  }

  /** The middle of the fingers on the map, and how far apart they are. */
  grasp() {
    const [[x, y], [otherX, otherY] = [x, y]] = this.fingers.values();
    return [[(x + otherX) / 2, (y + otherY) / 2], Math.hypot(x - otherX, y - otherY) || 1];
  }

  begin(mayGrip) {
    const { camera } = this.board, [spot, spread] = this.grasp(), alone = this.fingers.size === 1;
    const province = this.board.provinceAt(spot);
    const from = alone && mayGrip && province !== null && this.grips?.(province) ? province : null;
    this.press = { spot, spread, from, point: camera.toChart(spot), zoom: camera.zoom, moved: !alone };
  }

  drag() {
    const { press } = this, [spot, spread] = this.grasp();
    press.moved ||= Math.hypot(spot[0] - press.spot[0], spot[1] - press.spot[1]) > DRAG_PIXELS;
    if (!press.moved) return;
    this.hover(press.from === null ? null : spot);
    if (press.from === null) this.board.camera.hold(press.point, spot, (press.zoom * spread) / press.spread);
  }

  end(spot, event) {
    const { moved, from } = this.press, province = this.board.provinceAt(spot);
    this.press = null;
    if (this.fingers.size) {
      this.begin(false);
      this.press.moved = true;
    } else if (event.type === "pointerup") {
      if (!moved) this.onTap?.(province, event);
      else if (from !== null && province !== null && province !== from) this.onDrop(from, province);
      this.hover(event.pointerType === "mouse" || !(moved || this.onTap) ? spot : null);
    }
  }

  hover(spot) {
    const province = spot && this.board.provinceAt(spot), changed = province !== this.board.hovered;
    this.spot = spot;
    this.board.hovered = province;
    if (changed) {
      this.onHover?.(province);
      this.board.redraw();
    }
    this.showTip();
  }

  showTip() {
    const { hovered, camera, frame } = this.board, tip = byId("tip");
    tip.hidden = hovered === null || !frame;
    if (tip.hidden) return;
    tip.replaceChildren(element("b", "", CHART.names[hovered]), ...provinceDetails(this.board, hovered), this.verdict ?? "");
    const beside = (at, size, most) => Math.max(4, at + 18 + size < most ? at + 18 : at - 18 - size);
    tip.style.left = `${beside(this.spot[0], tip.offsetWidth, camera.width)}px`;
    tip.style.top = `${beside(this.spot[1], tip.offsetHeight, camera.height)}px`;
  }
}
