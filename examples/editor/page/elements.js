export const $ = (id) => document.getElementById(id);

// Every text goes into the page as a text node, never as markup.
export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export function button(className, label, onclick) {
  return Object.assign(element("button", className, label), { type: "button", onclick });
}

// paint copies a field's text into the layer behind it, and marks parts of it there. The marks
// come gravest first, and count code points, where JavaScript's strings count UTF-16 units.
export function paint(name, marks = []) {
  const typed = $(name).value;
  const points = marks.length ? [...typed] : [];
  const edges = [...new Set([0, points.length, ...marks.flatMap((m) => [m.start, m.end])])].sort((a, b) => a - b);
  const parts = edges.slice(1).map((end, i) => {
    const text = points.slice(edges[i], end).join("");
    const mark = marks.find((m) => m.start <= edges[i] && end <= m.end);
    if (!mark) return text;
    return Object.assign(element("mark", mark.group, text), { id: `${name}-${edges[i]}` });
  });
  $(`${name}-marks`).replaceChildren(...(marks.length ? parts : [typed]), "\n");
}
