// A widget's own script follows this one. It defines draw(view, send, kept), which returns an
// element. send(request) asks Python for the next view. `kept` holds what the page remembers
// between views, and kept.redraw() draws again without asking Python.

const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };

// Children may be nested arrays, and null or false for none. A string is always text, never HTML.
function el(tag, { style, dataset, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.style, style);
  Object.assign(node.dataset, dataset);
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const button = (label, onclick, properties) => el("button", { onclick, ...properties }, label);
const card = ([rank, suit]) => el("span", { className: `card ${suit}` }, rank + SUITS[suit]);
const cards = (text) => el("span", { className: "cards" }, (text.match(/../g) ?? []).map(card));

export default {
  render({ model, el: place }) {
    // JupyterLab takes keys such as Enter and Space for itself, unless it is told not to.
    const root = el("div", { className: "oddslib", dataset: { lmSuppressShortcuts: true } });
    const controls = () => [...root.querySelectorAll("button, input, select")];

    function send(request) {
      if (root.ariaBusy === "true") return;
      root.ariaBusy = "true";
      model.send(request);
    }

    function redraw() {
      const focused = controls().indexOf(document.activeElement);
      const message = el("p", { className: "message", role: "alert" }, model.get("message"));
      root.replaceChildren(message, draw(JSON.parse(model.get("view_text")), send, kept));
      controls()[focused]?.focus({ preventScroll: true });
    }

    function show() {
      redraw();
      root.ariaBusy = "false";
    }

    const kept = { redraw };
    model.on("change:answered", show);
    place.append(root);
    show();
  },
};
