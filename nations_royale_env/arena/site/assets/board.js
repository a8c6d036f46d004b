"use strict";

const MOST_TO_NUMBER = 100; // on a board of more territories the numbers would hide the colours

// Draws DRAWING into `host`, and returns a function that shows a position on it.
function drawBoard(host, seats) {
  const add = (parent, tag, attributes = {}, text = "") => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return parent.appendChild(node);
  };
  const path = (outlines, end = "Z") => outlines.map((points) => `M${points.join("L")}${end}`).join("");
  const at = ([x, y]) => ({ transform: `translate(${x} ${y})` });

  const { width, height, radius } = DRAWING;
  const svg = add(host, "svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The board" });
  svg.style.setProperty("--radius", `${radius}px`);
  for (const backdrop of DRAWING.backdrops) {
    add(svg, "path", { class: "backdrop", d: path(backdrop.outlines) });
    add(svg, "text", { class: "region", ...at(backdrop.centre) }, backdrop.name);
  }
  add(svg, "path", { class: "lanes", d: path(DRAWING.lines, "") });
  const [lands, labels] = [add(svg, "g"), add(svg, "g", { class: "labels" })];
  const territories = DRAWING.territories.map(({ name, centre, outlines }) => {
    const label = add(labels, "g", at(centre));
    const shape = outlines.length
      ? add(lands, "path", { class: "territory", d: path(outlines) })
      : add(add(lands, "g", at(centre)), "circle", { class: "territory", r: radius });
    if (!outlines.length) add(label, "text", { class: "name", y: radius * 1.55 }, name);
    return { name, shape, count: add(label, "text", { class: "troops" }), tip: add(shape, "title") };
  });

  const colourOf = (owner) => {
    if (owner < 0) return "var(--neutral)";
    if (owner < seats.length) return `var(--series-${owner % 8})`;
    return `hsl(${(owner * 137.5) % 360} 14% var(--power-lightness))`; // the golden angle parts neighbours
  };

  return (owners, troops, marked = []) => {
    territories.forEach(({ name, shape, count, tip }, place) => {
      const owner = owners[place] ?? -1;
      const holder = seats[owner] ?? (owner < 0 ? "nobody" : "a commander");
      shape.style.fill = colourOf(owner);
      shape.classList.toggle("marked", marked.includes(place));
      count.textContent = owner in seats && territories.length <= MOST_TO_NUMBER ? troops[place] : "";
      count.classList.toggle("long", troops[place] >= 100);
      tip.textContent = `${name}: ${holder}, ${troops[place] ?? 0}`;
    });
  };
}
