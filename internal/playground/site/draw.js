// Turns the checker's replies into elements. Strings always become text nodes;
// the only markup is the SVG of package picture, which escapes every name.

function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const hint = (text) => element("p.hint", text);

function picture(svg) {
  return element("div.picture", new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
}

// Pointing at a part of the formula lights up its cells, and the other way round.
function figure({ title, parts, svg }) {
  parts ??= [];
  const drawing = picture(svg);
  const cells = [...drawing.querySelectorAll("[data-id]")];
  const spans = parts.map((part) => element(part.changed ? "span.part.changed" : "span.part", part.text));
  const light = (ids = [], pointed) => {
    cells.forEach((cell) => cell.classList.toggle("lit", ids.includes(cell.dataset.id)));
    spans.forEach((span, i) => span.classList.toggle("lit", pointed ? span === pointed : ids.some((id) => parts[i].cells?.includes(id))));
  };
  spans.forEach((span, i) => {
    span.tabIndex = 0;
    span.onmouseenter = span.onfocus = () => light(parts[i].cells, span);
    span.onmouseleave = span.onblur = () => light();
  });
  drawing.onmouseover = (event) => light([event.target.closest("[data-id]")?.dataset.id]);
  drawing.onmouseleave = () => light();
  const formula = element("p.formula", spans.flatMap((span, i) => [parts[i].join, span]));
  return element(title === "Needed" ? "figure.needed" : "figure", element("figcaption", title), formula, drawing);
}

const heading = (where, text) => element("h2", element("code", text), element("small", where));

export function steps(list) {
  if (!list) return [hint("Put the cursor on an instruction that the checker reaches, to see how it is typed.")];
  return list.map((step, i) => element(step.faulty ? "article.faulty" : "article",
    heading(`line ${step.line}` + (list.length > 1 ? `, path ${i + 1} of ${list.length}` : ""), step.text),
    element("p.rule", step.rule),
    step.figures.map(figure)));
}

export function machine({ step, line, text, done, status, output, svg }) {
  const count = `${step.toLocaleString("en")} ${step === 1 ? "step" : "steps"}`;
  return [
    done ? element("h2", status, element("small", count)) : heading(`runs next, on line ${line}, after ${count}`, text),
    element("figure", element("figcaption", "Memory"), picture(svg)),
    output && element("figure", element("figcaption", "Output"), element("pre", output)),
  ].filter(Boolean);
}

function derivation({ judgment, rule, premises = [] }) {
  return element("div.derivation",
    element("div.premises", premises.map(derivation)),
    element("div.judgment", judgment),
    rule && element("div.name", element("span", rule)));
}

export function proof({ derivation: tree, memory, text }) {
  return [
    memory ? figure(memory) : element("figure", element("figcaption", "Derivation"), element("div.tree", derivation(tree))),
    element("figure", element("figcaption", "As text"), element("pre", text)),
  ];
}

export function diagnostic({ line, column, code, severity, message, needed, known, related = [], fix }, goTo) {
  const place = (line, column) => line > 0 && Object.assign(element("button.place", `line ${line}`), { onclick: () => goTo(line, column) });
  const row = (name, ...content) => content[0] ? [element("dt", name), element("dd", content)] : [];
  return element(`div.diagnostic.${severity}`,
    element("p", place(line, column), element("b", code), " ", message),
    element("dl",
      row("needed", needed && element("code", needed)),
      row("known", known && element("code", known)),
      related.flatMap((r) => row("note", r.message, " ", place(r.line, r.column))),
      row("fix", fix)));
}
