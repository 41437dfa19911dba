// Draws the report's timeline. Text from the run reaches the page only through textContent and fillText.
"use strict";

function timeline(canvas, data) {
  const LEFT = 92, TOP = 64, LAUNCH_ROW = 20, PHASE_ROW = 40, GAP = 4, LANE_HEIGHTS = [3, 7, 14];
  const context = canvas.getContext("2d"), tip = document.getElementById("tip");
  const cores = Object.keys(data.cores).map(Number);
  let lane = LANE_HEIGHTS[cores.length <= 4 ? 2 : cores.length <= 16 ? 1 : 0];
  // The view starts after the first launch latency, which would dwarf a small kernel.
  const first = data.launches[0][2][0][0];
  let from = Math.max(0, first - 0.01 * (data.end - first || data.end)), to = data.end, drag = null;

  const colours = getComputedStyle(canvas);
  const colour = (name) => colours.getPropertyValue(`--${name}`);
  const coreHeight = () => lane * data.pipes.length + GAP;
  const scale = () => (canvas.clientWidth - LEFT) / (to - from);
  const xOf = (time) => LEFT + (time - from) * scale();
  const timeAt = (x) => from + (x - LEFT) / scale();
  const yOf = (core, pipe) => TOP + cores.indexOf(core) * coreHeight() + pipe * lane;
  const micros = (time) => `${Number(time.toPrecision(6))} µs`;
  const markAt = ([, , time, core, pipe]) => [
    Math.min(xOf(time), time <= to ? canvas.clientWidth - 8 : Infinity),
    core === null ? LAUNCH_ROW + 9 : yOf(core, pipe) + lane / 2,
  ];

  function label(text, x, y, fill, room = Infinity) {
    if (room < 8 || context.measureText(text).width > room) return;
    context.fillStyle = fill;
    context.fillText(text, x, y);
  }

  function box(start, end, y, height, fill, text, ink) {
    if (end < from || start > to) return;
    const left = Math.max(xOf(start), LEFT), width = Math.min(xOf(end), canvas.clientWidth) - left;
    context.fillStyle = fill;
    context.fillRect(left, y, width > 3 ? width - 1 : Math.max(width, 0.7), height);
    if (height > 11) label(text, left + 4, y + height / 2 + 1, ink, width - 8);
  }

  function drawAxis(height) {
    const rough = 110 / scale(), power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
    for (let tick = Math.ceil(from / step); tick * step <= to; tick++) {
      const x = xOf(tick * step);
      context.fillStyle = colour("rule");
      context.fillRect(x, 4, 1, height);
      label(micros(tick * step), x + 4, 9, colour("quiet"), canvas.clientWidth - x - 4);
    }
    label("launch", 0, LAUNCH_ROW + 9, colour("quiet"));
    label("phase", 0, PHASE_ROW + 9, colour("quiet"));
    for (const [kernel, start, phases] of data.launches) {
      box(start, phases.at(-1)[1], LAUNCH_ROW, 18, colour("ink"), kernel, colour("card"));
      phases.forEach(([begin, end], n) => box(begin, end, PHASE_ROW, 18, colour("rule"), String(n), colour("ink")));
    }
  }

  function drawCores() {
    const fills = Object.fromEntries([...data.pipes, "barrier", "lookback", "flag"].map((key) => [key, colour(key)]));
    for (const core of cores) {
      const top = yOf(core, 0);
      label(`core ${core}`, 0, top + (coreHeight() - GAP) / 2, colour("ink"));
      context.fillStyle = colour("rule");
      context.fillRect(0, top - GAP / 2, canvas.clientWidth, 0.5);
      if (lane > 11) data.pipes.forEach((pipe, n) => label(pipe, LEFT - 38, top + (n + 0.55) * lane, colour("quiet")));
      for (const [pipe, start, end, merged, busy, index] of data.cores[core]) {
        const [name, kind] = data.labels[index], waits = kind !== "instruction";
        context.globalAlpha = merged > 1 && !waits ? 0.3 + (0.7 * busy) / (end - start) : 1;
        const fill = fills[waits ? kind.split(" ")[0] : data.pipes[pipe]];
        box(start, end, top + pipe * lane, lane - (lane > 3), fill, name, waits ? "#1b2230" : "#fff");
      }
      context.globalAlpha = 1;
    }
  }

  function drawMarks() {
    context.textAlign = "center";
    for (const mark of data.marks) {
      const [x, y] = markAt(mark);
      if (x < LEFT) continue;
      context.beginPath();
      context.arc(x, y, 8, 0, 2 * Math.PI);
      context.fillStyle = colour("finding");
      context.fill();
      label(String(mark[0]), x, y + 1, "#fff");
    }
  }

  function draw() {
    const height = TOP + cores.length * coreHeight() + GAP, ratio = window.devicePixelRatio;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * ratio;
    canvas.height = height * ratio;
    context.scale(ratio, ratio);
    context.font = `11px ${colours.fontFamily}`;
    context.textBaseline = "middle";
    drawAxis(height);
    drawCores();
    drawMarks();
    if (drag && !drag.moves) {
      context.fillStyle = "#3b7ddd33";
      context.fillRect(drag.x, 0, drag.now - drag.x, height);
    }
    canvas.dataset.view = `${from} ${to}`;
  }

  function show(start, end) {
    const length = Math.min(Math.max(end - start, 0.01), data.end);
    from = Math.min(Math.max(start, 0), data.end - length);
    to = from + length;
    draw();
  }

  const zoom = (factor, around = (from + to) / 2) =>
    show(around - (around - from) * factor, around + (to - around) * factor);
  const markNear = (x, y) => data.marks.find((mark) => Math.hypot(markAt(mark)[0] - x, markAt(mark)[1] - y) < 9);

  function describe(x, y) {
    const time = timeAt(x), mark = markNear(x, y);
    if (mark) return `finding ${mark[0]}: ${mark[1]} (click to read it)`;
    if (x < LEFT) return "";
    if (y < TOP) {
      const [kernel, , phases] = data.launches.findLast(([, start]) => start <= time) ?? data.launches[0];
      const n = phases.findLastIndex(([start]) => start <= time);
      return `${kernel}: ${n < 0 ? "launch latency (assumed)" : `phase ${n}, ${micros(phases[n][1] - phases[n][0])}`}`;
    }
    const core = cores[Math.floor((y - TOP) / coreHeight())], pipe = Math.floor(((y - TOP) % coreHeight()) / lane);
    const within = (slack) => (data.cores[core] ?? []).find((s) => s[0] === pipe && s[1] - slack <= time && time <= s[2] + slack);
    const slice = within(0) ?? within(2 / scale());
    if (!slice) return "";
    const [, start, end, merged, , index] = slice, [name, kind, line, source] = data.labels[index];
    const what = `${name}${kind === "instruction" ? "" : ` (${kind})`}${merged > 1 ? ` and ${merged - 1} more` : ""}`;
    return `${what} on core ${core}, ${data.pipes[pipe]}\n${micros(end - start)} from ${micros(start)}\n${line}  ${source}`;
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = { x: event.offsetX, now: event.offsetX, moves: event.shiftKey };
  };
  canvas.onpointermove = (event) => {
    tip.textContent = drag ? "" : describe(event.offsetX, event.offsetY);
    tip.hidden = !tip.textContent;
    tip.style.left = "0";
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight)}px`;
    if (!drag) return;
    const shift = drag.moves ? (drag.now - event.offsetX) / scale() : 0;
    drag.now = event.offsetX;
    show(from + shift, to + shift);
  };
  canvas.onpointerup = (event) => {
    if (!drag) return;
    const { x, now, moves } = drag, mark = markNear(event.offsetX, event.offsetY);
    drag = null;
    if (!moves && Math.abs(now - x) > 4) return show(timeAt(Math.min(x, now)), timeAt(Math.max(x, now)));
    draw();
    if (mark && !moves) document.getElementById(`finding-${mark[0]}`).scrollIntoView();
  };
  canvas.onpointercancel = () => { drag = null; draw(); };
  canvas.onpointerleave = () => { tip.hidden = true; };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.exp(event.deltaY / 300), timeAt(event.offsetX));
  };
  document.getElementById("in").onclick = () => zoom(0.5);
  document.getElementById("out").onclick = () => zoom(2);
  document.getElementById("all").onclick = () => show(0, data.end);
  document.getElementById("rows").onclick = () => {
    lane = LANE_HEIGHTS[(LANE_HEIGHTS.indexOf(lane) + 1) % LANE_HEIGHTS.length];
    draw();
  };
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;
  draw();
}

const canvas = document.getElementById("timeline");
if (canvas) timeline(canvas, JSON.parse(document.getElementById("data").textContent));
