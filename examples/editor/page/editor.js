const $ = (id) => document.getElementById(id);

// Every text goes into the page as a text node, never as markup.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

async function post(path, signal = null) {
  const body = JSON.stringify({ headline: $("headline").value, article: $("article").value });
  const response = await fetch(path, { method: "POST", body, signal });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// locate finds a span, which counts code points of the judged text, in the text as typed.
// The two differ round entities, markup and soft hyphens; there it looks for the span's words.
function locate(typed, judged, { start, end, group }) {
  const points = [...judged];
  const words = points.slice(start, end).join("");
  const offset = typed.indexOf(judged);
  const at = offset < 0 ? typed.indexOf(words) : offset + points.slice(0, start).join("").length;
  return at < 0 ? [] : [{ start: at, end: at + words.length, group }];
}

// paint copies a field's text into the layer behind it, and marks the spans there.
function paint(name, judged = "", spans = []) {
  const typed = $(name).value;
  const marks = spans.flatMap((span) => locate(typed, judged, span));
  const edges = [...new Set([0, typed.length, ...marks.flatMap((m) => [m.start, m.end])])].sort((a, b) => a - b);
  const parts = edges.slice(1).map((end, i) => {
    const text = typed.slice(edges[i], end);
    const gravest = marks.find((m) => m.start <= edges[i] && end <= m.end);
    return gravest ? element("mark", gravest.group, text) : text;
  });
  $(`${name}-marks`).replaceChildren(...parts, "\n");
}

function findingItem({ group, kind, span, message, evidence }) {
  const item = element("li", group, element("b", "", `${group} · ${kind.replace("_", " ")}`), element("q", "", span.text), element("p", "", message));
  if (evidence) item.append(element("blockquote", "", evidence));
  return item;
}

function allClear({ headline, style_only }) {
  if (!headline) return "Paste an article and type its headline.";
  return style_only ? "No style finding. Paste the article to check the facts too." : "Nothing found.";
}

function show(review) {
  const { findings, scores } = review;
  paint("headline", review.headline, findings.map((f) => ({ ...f.span, group: f.group })));
  paint("article", review.article, findings.filter((f) => f.evidence)
    .map((f) => ({ start: f.evidence_start ?? 0, end: f.evidence_end, group: "evidence" })));
  const remarks = findings.length ? [] : [allClear(review)];
  if (review.headline) remarks.push(...(review.notes ?? []).map((note) => note.message));
  $("findings").replaceChildren(...findings.map(findingItem), ...remarks.map((text) => element("li", "", text)));
  showScores(review.headline ? scores : {});
  $("length").textContent = `${[...review.headline].length} characters`;
  $("profile").textContent = `${review.profile} profile`;
  $("llm").hidden = !review.can_suggest;
  $("error").textContent = "";
}

function showScores(scores) {
  for (const row of $("scores").children) {
    const score = scores[row.dataset.metric];
    row.querySelector("output").value = score?.toFixed(2) ?? "–";
    row.querySelector("progress").value = score ?? 0;
  }
}

// One request is in flight at a time, and only the answer to the latest text is shown.
let busy = false;
let stale = false;

async function review() {
  stale = true;
  if (busy) return;
  busy = true;
  while (stale) {
    stale = false;
    try {
      const answer = await post("review");
      if (!stale) show(answer);
    } catch (error) {
      $("error").textContent = error.message;
      $("findings").replaceChildren();
      showScores({});
    }
  }
  busy = false;
}

function changed(name) {
  paint(name);
  review();
}

function suggestionItem({ Headline, Scores, Findings }) {
  const facts = Findings.filter((f) => f.group === "fact").map((f) => ` · ${f.message}`).join("");
  const detail = element("small", "", `ha ${Scores.ha.toFixed(2)} · ns ${Scores.ns.toFixed(2)}${facts}`);
  const button = element("button", "", element("span", "", Headline), detail);
  button.onclick = () => {
    $("headline").value = Headline;
    changed("headline");
  };
  return element("li", facts && "fact", button);
}

let asking = new AbortController();

$("suggest").onclick = async () => {
  asking = new AbortController();
  $("suggest").disabled = true;
  $("suggestions").replaceChildren(element("li", "", "Asking the LLM…"));
  try {
    $("suggestions").replaceChildren(...(await post("suggest", asking.signal)).map(suggestionItem));
  } catch (error) {
    if (!asking.signal.aborted) $("suggestions").replaceChildren(element("li", "fact", error.message));
  }
  $("suggest").disabled = false;
};

$("headline").oninput = () => changed("headline");
$("article").oninput = () => {
  asking.abort();
  $("suggestions").replaceChildren();
  changed("article");
};
review();
