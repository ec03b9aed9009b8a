// The practice table. Every control sends what would be typed in the terminal.

const face = (name) => (name === "??" ? el("span", { className: "card back", title: "hidden" }, "?") : card(name));
const faces = (names) => el("span", { className: "cards" }, names.map(face));
const row = (tag, cells, className = "") => el("tr", { className }, cells.map((cell) => el(tag, {}, cell)));

function seatRow(seat) {
  const cells = [seat.position, seat.name, faces(seat.cards), seat.stack, seat.note];
  return row("td", cells, seat.is_you ? "you" : seat.folded ? "quiet" : "");
}

function box(name, label, properties, submit) {
  const onkeydown = (event) => {
    if (event.key === "Enter") submit(input.value);
  };
  const input = el("input", { name, ariaLabel: label, onkeydown, ...properties });
  return el("span", { className: "box" }, input, button(label, () => submit(input.value)));
}

function controls(view, say) {
  if (!view.menu.length) return [!view.is_over && button("Next hand", () => say("next")), el("span", { className: "result" }, view.prompt)];
  const action = (text) =>
    button(text.startsWith("discard") ? ["discard ", card(text.slice(-2))] : text, () => say(text), { className: "action" });
  return [
    el("span", { className: "menu" }, view.menu.map(action)),
    button("Hint", () => say("hint")),
    button("Best", () => say("best")),
    view.menu.some((text) => /^(bet|raise)/.test(text)) &&
      box("amount", "Bet", { placeholder: "12, 2.5bb or 75%", size: 16 }, say),
  ];
}

function hintTable({ headings, rows, notes }) {
  const table = el("table", { className: "hint" }, row("th", headings), rows.map((cells) => row("td", cells)));
  return [table, notes.map((note) => el("p", { className: "quiet" }, note))];
}

const verdict = ([street, kind, text]) =>
  el("p", { className: `verdict ${kind}` }, el("span", { className: "quiet" }, `${street}: `), text);

function draw(view, send) {
  const say = (text) => send({ text, step: view.step });
  return el(
    "div",
    { className: "practice" },
    el("p", { className: "heading" }, view.heading),
    el("p", { className: "board" }, view.board.length ? faces(view.board) : el("span", { className: "quiet" }, "No board yet")),
    el("table", { className: "seats" }, view.seats.map(seatRow)),
    el("div", { className: "controls" }, controls(view, say)),
    view.hint && hintTable(view.hint),
    view.history.map((street) => el("p", {}, street)),
    view.verdicts.map(verdict).reverse(),
    el("p", { className: "summary" }, view.summary),
    view.summary && box("file", "Save", { value: view.file || "session.phhs", size: 20 }, (save) => send({ save })),
  );
}
