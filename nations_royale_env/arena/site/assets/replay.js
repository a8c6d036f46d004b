"use strict";

const LINES_SHOWN = 80; // in each panel
const $ = (id) => document.getElementById(id);
// Unless `exact`, troops are known only between turns.
const { seats, turns, exact, steps: rows } = JSON.parse($("match").textContent);
// `changes` is a flat list of territory, owner and troops; `to` is a private message's recipient.
const steps = rows.map(([event, turn, kind, seat, text, changes, marked, to]) =>
  ({ event, turn, kind, seat, text, changes, marked, to }));
const showBoard = $("board") ? drawBoard($("board"), seats) : null;
const last = steps.length - 1;
const isWords = (step) => step.kind === "message" || step.kind === "thought";
const pace = Math.min(450, 300_000 / steps.length); // milliseconds; five minutes of moves at most
let place = 0;
let timer = null;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children); // strings become text, never markup
  return node;
}

function line(step) {
  const classes = `${step.kind} ${step.seat in seats ? `series-${step.seat % 8}` : ""} ${step === steps[place] ? "now" : ""}`;
  if (step.kind === "turn") return element("li", classes, [turns[step.turn], step.text].filter(Boolean).join(" · "));
  if (!isWords(step)) return element("li", classes, step.text);
  const audience = step.kind === "thought" ? "thinks" : step.to === null ? "to everyone" : `to ${seats[step.to]}, in private`;
  const heading = element("span", "small muted", element("b", "", seats[step.seat]), ` ${audience} · ${turns[step.turn]}`);
  return element("li", classes, heading, element("p", "", step.text));
}

function fill(list, shown) {
  list.replaceChildren(...shown.slice(-LINES_SHOWN).map(line));
  list.scrollTop = list.scrollHeight;
}

function go(target) {
  place = Math.max(0, Math.min(last, target));
  const past = steps.slice(0, place + 1);
  const [owners, troops] = [[], []];
  for (const { changes } of past) {
    for (let i = 0; i < changes.length; i += 3) [owners[changes[i]], troops[changes[i]]] = changes.slice(i + 1, i + 3);
  }
  if (showBoard) {
    showBoard(owners, troops, steps[place].marked);
    document.querySelectorAll(".holdings").forEach((node, seat) => {
      const held = troops.filter((_, territory) => owners[territory] === seat);
      node.textContent = !held.length ? "out" : `${held.length} held${exact ? `, ${held.reduce((a, b) => a + b)} troops` : ""}`;
    });
  }
  $("when").textContent = turns[steps[place].turn];
  $("scrubber").value = place;
  fill($("talk"), past.filter((step) => step.kind === "message" || (step.kind === "thought" && $("thoughts").checked)));
  fill($("moves"), past.filter((step) => step.kind && !isWords(step)));
}

function play(on) {
  clearTimeout(timer);
  $("play").setAttribute("aria-pressed", on);
  $("play").textContent = on ? "Pause" : "Play";
  const reading = isWords(steps[place]) ? Math.min(4000, 25 * steps[place].text.length) : 0;
  timer = on ? setTimeout(() => { go(place + 1); play(place < last); }, (pace + reading) / $("speed").value) : null;
}

function jump(target) {
  play(false);
  go(target);
}

function toggle() {
  if (timer === null && place === last) go(0);
  play(timer === null);
}

function jumpTurn(direction) {
  const starts = [0, ...steps.keys()].filter((index) => index === 0 || steps[index].kind === "turn");
  jump(direction > 0 ? starts.find((index) => index > place) ?? last : starts.findLast((index) => index < place) ?? 0);
}

function followLink() {
  const event = Number(location.hash.slice(1)) || 0;
  jump(steps.findLastIndex((step) => step.event <= event));
}

$("scrubber").max = last;
$("scrubber").oninput = () => jump(Number($("scrubber").value));
$("play").onclick = toggle;
$("back").onclick = () => jump(place - 1);
$("on").onclick = () => jump(place + 1);
$("turn-back").onclick = () => jumpTurn(-1);
$("turn-on").onclick = () => jumpTurn(1);
$("thoughts").onchange = () => go(place);
addEventListener("hashchange", followLink);
addEventListener("keydown", (press) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[press.key];
  if (press.altKey || press.ctrlKey || press.metaKey || press.target.matches("select")) return;
  if (direction) press.shiftKey ? jumpTurn(direction) : jump(place + direction);
  else if (press.key === " " && !press.target.matches("button, [type=checkbox]")) toggle();
  else return;
  press.preventDefault();
});
followLink();
