import { $, button, element, paint } from "./elements.js";
import { Task, post } from "./task.js";

const fields = ["headline", "article", "candidates"];

// Each question to an LLM reader takes time and may cost money, so it waits for a pause in the typing.
const readerPause = 1200;

let setup = {};

// learnSetup runs before each request, since the server may have been started again with other flags.
async function learnSetup(signal) {
  setup = await post("setup", {}, signal);
  $("profile").textContent = `${setup.profile} profile` + (setup.reader && `, facts read by ${setup.reader}`);
  $("llm").hidden = !setup.writer;
}

// asker returns a function that sends the texts as they are now, and some more fields.
function asker(path, more = {}) {
  const draft = { headline: $("headline").value, article: $("article").value, ...more };
  return async (signal) => {
    await learnSetup(signal);
    const answer = await post(path, draft, signal);
    if (answer.error) throw new Error(answer.error);
    return answer;
  };
}

function findingLabel({ group, kind, span }) {
  return [element("b", "", `${group} · ${kind.replace("_", " ")}`), ...(span.text ? [element("q", "", span.text)] : [])];
}

function findingItem(finding) {
  const item = element("li", finding.group, ...findingLabel(finding), element("p", "", finding.message));
  if (finding.evidence) {
    const reveal = () => $(`article-${finding.evidence_raw_start}`)?.scrollIntoView({ block: "center" });
    item.append(Object.assign(button("evidence-link", finding.evidence, reveal), { title: "Show it in the article" }));
  }
  return item;
}

// caveat says how much it is worth that no fact and no doubt was found.
function caveat({ style_only, findings }) {
  if (style_only) return element("li", "", "The facts were not checked.", element("small", "", "Paste the article to check them."));
  const limits = setup.reader
    ? `${setup.reader} read the article, and an LLM can overlook an error.`
    : "The checks catch most wrong figures and absent names. They often miss a swapped role, a wrong cause or an overstatement.";
  const found = findings.length ? "No wrong fact found" : "Nothing found";
  return element("li", "", `${found}, which does not prove the headline right.`, element("small", "", `${limits} Read it against the article.`));
}

function showReview(verdict) {
  const findings = verdict?.findings ?? [];
  paint("headline", findings.map((f) => ({ start: f.span.raw_start, end: f.span.raw_end, group: f.group })));
  paint("article", findings.filter((f) => f.evidence).map((f) => ({ start: f.evidence_raw_start, end: f.evidence_raw_end, group: "evidence" })));
  const items = findings.map(findingItem);
  if (verdict && findings.every((f) => f.group === "style")) items.push(caveat({ ...verdict, findings }));
  $("findings").replaceChildren(...items, ...(verdict?.notes ?? []).map((note) => element("li", "", element("small", "", note.message))));
  for (const row of $("scores").children) {
    const score = verdict?.scores[row.dataset.metric];
    row.querySelector("output").value = score?.toFixed(2) ?? "–";
    row.querySelector("progress").value = score ?? 0;
  }
}

// take replaces the headline as typing would. Setting its value would leave nothing for Ctrl+Z to undo.
function take(headline) {
  $("headline").focus();
  $("headline").select();
  document.execCommand("insertText", false, headline);
}

function candidateItem({ headline, scores, findings, error }) {
  const item = element("li", error ? "fact" : (findings[0]?.group ?? ""), button("take", headline, () => take(headline)));
  const measures = error ? `Not checked. ${error}` : ["quality", "facts"].map((m) => `${m} ${scores[m]?.toFixed(2) ?? "–"}`).join(" · ");
  item.append(element("small", "", measures), ...(findings ?? []).map((f) => element("p", f.group, ...findingLabel(f), " ", f.message)));
  return item;
}

const showList = (id) => (verdicts) => $(id).replaceChildren(...(verdicts ?? []).map(candidateItem));

const review = new Task("review", "Checking…", "Not checked.", showReview);
const ranking = new Task("ranking", "Ranking…", "Not ranked.", showList("ranking"));
const suggestions = new Task("suggestions", "Asking the LLM…", "No suggestions.", showList("suggestions"));

const isBlank = (name) => !$(name).value.trim();
const pause = () => (setup.reader ? readerPause : 0);

function check() {
  paint("headline");
  paint("article");
  $("length").textContent = `${[...new Intl.Segmenter().segment($("headline").value.trim())].length} characters`;
  if (isBlank("headline")) review.clear("", "Paste an article and type its headline.");
  else review.start(asker("review"), pause());
}

function rank() {
  paint("candidates");
  const lines = [$("headline").value, ...$("candidates").value.split("\n")].map((line) => line.trim());
  if (isBlank("candidates")) ranking.clear();
  else if (isBlank("article")) ranking.clear("", "Paste the article to rank them.");
  else ranking.start(asker("rank", { candidates: [...new Set(lines.filter(Boolean))] }), pause());
}

// The texts outlive a reload and a visit to another page, but not the tab.
function keep(name) {
  try {
    sessionStorage.setItem(name, $(name).value);
  } catch {
    sessionStorage.removeItem(name); // it is too long to keep, and an older text must not come back in its place
  }
}

for (const name of fields) {
  $(name).oninput = () => {
    if (name === "article") suggestions.clear();
    if (name !== "candidates") check();
    rank();
    keep(name);
  };
}

$("suggest").onclick = () => suggestions.start(asker("suggest"));

addEventListener("pageshow", () => {
  for (const name of fields) $(name).value ||= sessionStorage.getItem(name) ?? "";
  check();
  rank();
  learnSetup().catch(() => {}); // the first check reports a server that does not answer
});
