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

// paint copies a field's text into the layer behind it, and marks the spans there.
// Spans count code points of the judged text. If that is not what was typed (it had
// entities or markup, say), it marks nothing, and the findings still quote their words.
function paint(name, judged = "", spans = []) {
  const typed = $(name).value;
  const offset = typed.indexOf(judged);
  const layer = $(`${name}-marks`);
  if (offset < 0) return layer.replaceChildren(typed, "\n");
  const points = [...judged];
  const edges = [...new Set([0, points.length, ...spans.flatMap((s) => [s.start, s.end])])].sort((a, b) => a - b);
  const parts = edges.slice(1).map((end, i) => {
    const text = points.slice(edges[i], end).join("");
    const gravest = spans.find((s) => s.start <= edges[i] && end <= s.end);
    return gravest ? element("mark", gravest.group, text) : text;
  });
  layer.replaceChildren(typed.slice(0, offset), ...parts, typed.slice(offset + judged.length), "\n");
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
