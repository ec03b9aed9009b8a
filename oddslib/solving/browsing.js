// The solution browser. browsing.py makes the view, and this adds up its combos into groups.

const PLAYERS = ["OOP", "IP"];
const FIGURES = { value: "EV", equity: "Equity", weight: "Combos" };
const IN_RANGE = "#cfbfe8";
// Below this chance, a line adds so little to the exploitability that its play may be rough.
const RARE = 0.005;

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const div = (className, ...children) => el("div", { className }, children);
const quiet = (...children) => el("span", { className: "quiet" }, children);
const amount = (chips) => chips.toLocaleString("en");
const fixed = (number, digits) =>
  number == null ? "–" : number.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
const percent = (share, digits = 1) => (share == null ? "–" : `${fixed(100 * share, digits)}%`);

// As in the tables: hands count by their frequency, and an action's value is that of the hands
// that take it. Where there are none, all count alike.
function total(combos) {
  function mean(pick, taking = () => 1) {
    const known = combos.filter((each) => pick(each) != null);
    const share = (each) => (each.frequency + 1e-27) * (taking(each) + 1e-18);
    const all = sum(known.map(share));
    return all ? sum(known.map((each) => pick(each) * share(each))) / all : null;
  }
  const byAction = (figure) => combos[0]?.mix?.map((_, action) => figure(action));
  return {
    weight: sum(combos.map((each) => each.weight)),
    frequency: sum(combos.map((each) => each.frequency)),
    value: mean((each) => each.value),
    equity: mean((each) => each.equity),
    mix: byAction((a) => mean((each) => each.mix[a])),
    values: byAction((a) => mean((each) => each.values[a], (each) => each.mix[a])),
  };
}

// A colour's width is how often its action is taken, from the largest bet to the fold.
function bar(actions, mix, height = 1) {
  const part = (background, share) => el("i", { style: { background, width: `${100 * share}%` } });
  const parts = mix ? mix.map((share, a) => part(actions[a].colour, share)) : [part(IN_RANGE, 1)];
  return el("span", { className: "bar", style: { height: `${100 * height}%` } }, parts.reverse());
}

function label(action, pot) {
  if (action.kind === "call") return `Call ${amount(action.amount)}`;
  if (action.all_in) return `All-in ${amount(action.amount)}`;
  const size = action.kind === "bet" ? ` (${percent(action.amount / pot, 0)})` : "";
  return capital(action.choice) + size;
}

function draw(view, send, kept) {
  const { spot, steps, at, points } = view;
  const here = points[at];
  const { actions } = here;
  // Each step turns to the player who is to act.
  const line = steps.slice(0, at).join(", ");
  if (kept.line !== line) Object.assign(kept, { line, player: here.player ?? kept.player ?? 0 });
  const { player, hand, group, figure = "value", full = false } = kept;
  const combos = view.players[player];
  const shown = combos.filter((c) => !group || c.hand_class === group || c.draws.includes(group));
  const acting = player === here.player;

  const chips = (value) => fixed(value, spot.pot < 50 ? 2 : spot.pot < 5000 ? 1 : 0);
  const choose = (change) => () => (Object.assign(kept, change), kept.redraw());
  const option = (text, name, value, pressed) =>
    button(text, choose({ [name]: value }), { ariaPressed: pressed });

  // Another card keeps the play that followed, unless that card came later. Another action ends it.
  function take(index, step) {
    const later = steps.slice(index + 1);
    const keeps = steps[index] === step || (points[index].street && !later.includes(step));
    send({ steps: [...steps.slice(0, index), step, ...(keeps ? later : [])], at: index + 1 });
  }

  function heading() {
    const rake = `rake ${percent(spot.rake)}` + (spot.rake_cap ? ` up to ${spot.rake_cap}` : "");
    const facts = [
      `pot ${amount(spot.pot)}`,
      `stack ${amount(spot.stack)}`,
      `${spot.limit} limit`,
      ...(spot.rake ? [rake] : []),
      ...view.locks.map((text) => (text ? `locked after “${text}”` : "locked at the start")),
      `exploitable for ${percent(spot.exploitability / spot.pot, 2)} of the pot`,
    ];
    return div("heading", cards(spot.board), quiet(facts.join(" · ")));
  }

  function box(point, index) {
    const look = () => send({ steps, at: index });
    const name = point.actions ? PLAYERS[point.player] : capital(point.street ?? "end");
    const choices = point.actions?.map((action, a) =>
      button([label(action, point.pot), quiet(percent(point.shares[a], 0))],
        () => take(index, action.choice),
        { className: "choice", ariaPressed: steps[index] === action.choice }));
    const dealt = point.street && (steps[index] ? card(steps[index]) : "?");
    return el("div", { className: "point", ariaCurrent: index === at },
      button([name, point.locked && " (locked)", quiet(`pot ${amount(point.pot)}`)], look,
        { className: "name" }),
      choices,
      dealt && button(dealt, look, { className: "dealt", title: "Choose another card" }));
  }

  function caution() {
    const chance = points.slice(0, at).reduce((so_far, { actions, shares }, index) =>
      so_far * (shares?.[actions.findIndex((each) => each.choice === steps[index])] ?? 1), 1);
    const often = chance < 5e-5 ? "almost never" : `only ${percent(chance, 2)} of the time`;
    return chance < RARE && el("p", { className: "message" },
      `The solution plays this line ${often}, so the play here may be rough.`);
  }

  function deck() {
    const { actions, shares } = view.next_cards;
    const pick = (name) =>
      button([card(name), el("span", { className: "strip" }, shares[name] && bar(actions, shares[name]))],
        () => take(at, name),
        { disabled: !shares[name], ariaPressed: steps[at] === name, dataset: { card: name },
          title: shares[name]?.map((x, a) => `${actions[a].choice}: ${percent(x)}`).join("\n") ?? "" });
    return [
      el("p", {}, `Pick the ${here.street}. `,
        quiet(actions.length ? "Under each card is how OOP then plays: " : "The betting is over."),
        actions.map((each) => el("span", { className: "key", style: { background: each.colour } },
          label(each, here.pot)))),
      div("deck", [..."shdc"].map((suit) => [..."AKQJT98765432"].map((rank) => pick(rank + suit)))),
    ];
  }

  function seat(own, index) {
    const { weight, value, equity } = total(own);
    return button([
      div("range", el("b", {}, PLAYERS[index], index === here.player && " to act"), " ",
        quiet(spot.ranges[index])),
      div("", `EV ${chips(value)} · equity ${percent(equity)}`),
      quiet(`${fixed(weight, 1)} combos`),
    ], choose({ player: index }), { ariaPressed: index === player, title: spot.ranges[index] });
  }

  function grid() {
    const inCell = (all, name) => all.filter((each) => each.hand === name);
    // A cell is full if its hand is as likely, for each combo that the board leaves, as any other.
    function fullness(all, [high, low, suited]) {
      const left = (rank) => [..."shdc"].filter((suit) => !view.board.includes(rank + suit));
      const pairs = left(high).flatMap((a) => left(low).filter((b) => (a === b) === (suited === "s")));
      return sum(all.map((each) => each.weight)) / (pairs.length / (suited ? 1 : 2) || 1);
    }
    const fullest = Math.max(...view.names.hands.map((x) => fullness(inCell(combos, x), x))) || 1;
    const write = { value: chips, equity: (x) => percent(x, 0), weight: (x) => fixed(x, 1) }[figure];
    return div("grid", view.names.hands.map((name) => {
      const own = inCell(shown, name);
      const sums = total(own);
      const height = fullness(own, name) / fullest;
      const held = height > 0.005;
      return button([bar(actions, sums.mix, full ? +held : height), el("span", {}, name),
        el("small", {}, held && write(sums[figure]))],
        choose({ hand: name === hand ? null : name }),
        { className: held ? "held" : "", disabled: !own.length, ariaPressed: name === hand,
          dataset: { hand: name } });
    }));
  }

  function totals() {
    const { mix, values } = total(shown);
    return mix && div("totals", actions.map((action, a) =>
      button([label(action, here.pot), el("big", {}, percent(mix[a])),
        `${fixed(sum(shown.map((each) => each.weight * each.mix[a])), 1)} combos`,
        el("span", {}, `EV ${chips(values[a])}`)],
        () => take(at, action.choice), { style: { background: action.colour } })).reverse());
  }

  const cell = (...children) => el("td", {}, children);
  const table = (className, headings, rows) => div("scroller", el("table", { className },
    el("thead", {}, el("tr", {}, headings.map((each) => el("th", {}, each)))), el("tbody", {}, rows)));

  function comboTable() {
    const own = shown.filter((each) => each.hand === hand);
    const fullest = Math.max(...combos.map((each) => each.weight));
    const played = ({ mix, values }) => mix.map((share, a) => {
      const best = values[a] != null && values[a] === Math.max(...values);
      const colour = actions[a].colour;
      return cell(
        el("div", { className: "share", style: {
          background: `linear-gradient(to right, ${colour} ${100 * share}%, #f2f2f2 0)` } },
          percent(share, 0)),
        el(best ? "b" : "span", {}, chips(values[a])));
    }).reverse();
    const headings = acting ? actions.map((each) => label(each, here.pot)).reverse() : ["EV"];
    return table("combos", ["Combo", "Weight", "Equity", ...headings], own.map((each) =>
      el("tr", { className: each.weight > 0.005 * fullest ? "" : "absent", dataset: { combo: each.combo } },
        cell(cards(each.combo), div("quiet", [each.hand_class, each.draw_names].filter(Boolean).join(", "))),
        cell(percent(each.weight, 0)), cell(percent(each.equity)),
        acting ? played(each) : cell(chips(each.value)))));
  }

  function classTable() {
    const row = (name, own, first) => {
      const { frequency, mix, equity, value } = total(own);
      return frequency > 5e-4 && el("tr", { className: first },
        cell(option(capital(name), "group", name === group ? null : name, name === group)),
        cell(percent(frequency)), acting && cell(div("strip", bar(actions, mix))),
        cell(percent(equity, 0)), cell(chips(value)));
    };
    return table("classes", ["Class", "Of range", ...(acting ? ["Play"] : []), "Equity", "EV"], [
      view.names.made.map((name) => row(name, combos.filter((c) => c.hand_class === name), "made")),
      view.names.draws.map((name) => row(name, combos.filter((c) => c.draws.includes(name)), "draw")),
    ]);
  }

  const filters = div("options",
    group && option(`Only ${group} ✕`, "group", null, true),
    hand && option(`${hand} ✕`, "hand", null, true),
    quiet(!hand ? "Click a hand for its combos, or a class to show it alone."
      : acting ? "How often each action is taken, and its EV. The best is bold."
      : `${PLAYERS[player]} is not to act here.`));

  return div("solution",
    heading(),
    div("line", points.map(box)),
    caution(),
    view.next_cards && deck(),
    div("panes",
      div("pane", grid(), div("options",
        Object.entries(FIGURES).map(([name, text]) => option(text, "figure", name, name === figure)),
        option("Full cells", "full", !full, full))),
      div("pane", div("seats", view.players.map(seat)), totals(), filters,
        hand ? comboTable() : classTable())),
    el("p", { className: "quiet" },
      !full && "A cell's height is how much of the hand is in the range. ",
      "EV is in chips from here on, so a fold is 0. ",
      actions && `${PLAYERS[here.player]} has ${amount(here.behind)} behind. `,
      line && ["The line: ", el("code", {}, line)]));
}
