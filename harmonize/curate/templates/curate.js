const $ = (id) => document.getElementById(id);
let suggestions = [];
let current = 0;

// Strings become text nodes, so a caption is never read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
const row = (tag, ...cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
const say = (text, className = "good") => Object.assign($("status"), { textContent: text, className });
const entry = () => ({ word: $("word").value, path: $("path").value });
const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post);
  const answer = await response.json();
  if (!response.ok) throw new Error(typeof answer.detail === "string" ? answer.detail : "that is not a whole entry");
  return answer;
}
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  say(event.reason.message, "bad");
});

// One request at a time, then one more for whatever changed meanwhile: walking fast builds no queue.
function latest(work) {
  let running = false, again = false;
  return async function run() {
    if (running) return void (again = true);
    running = true;
    try { await work(); } finally { running = false; if (again) { again = false; run(); } }
  };
}

const claimRow = (attribute, label, rule) =>
  row("td", attribute, element("input", { name: attribute, value: label, ariaLabel: attribute }), element("span", { className: "faint" }, rule));

const explain = latest(async () => {
  const { pieces, claims } = await call("explain", { text: $("text").value });
  $("marked").replaceChildren(...pieces.map(({ text, labels, hue }) =>
    labels.length ? element("mark", { style: `--hue: ${hue}` }, text, element("small", {}, labels.join(" · "))) : text));
  $("claims").replaceChildren(...claims.map((claim) => claimRow(claim.attribute, claim.label, claim.rule)));
});

function show(text) {
  $("text").value = text;
  explain();
}

const preview = latest(async () => {
  if (!$("word").value || !$("path").value) return;
  $("effect").textContent = "Trying it out…";
  const { changed, changes, gold } = await call("preview", entry()).finally(() => ($("effect").textContent = ""));
  $("effect").textContent = `Would change ${plural(changed, "description")}`;
  $("changes").replaceChildren(...changes.slice(0, 8).map((c) => row("td", c.attribute, `${c.old || "unknown"} → ${c.new || "unknown"}`, c.descriptions.toLocaleString())));
  $("score").textContent = gold.before ? `F1 on the gold file: ${gold.before.f1.toFixed(3)} → ${gold.after.f1.toFixed(3)}` : "";
  const samples = [...new Set(changes.flatMap((change) => change.samples))].slice(0, 5);
  $("examples").replaceChildren(...samples.map((text) => element("p", { onclick: () => show(text), title: "Explain this one" }, text)));
});

function choose(proposal) {
  $("path").value = proposal.entry;
  preview();
}

function select(number) {
  current = Math.max(0, Math.min(number, suggestions.length - 1));
  [...$("list").children].forEach((item, at) => (item.ariaSelected = at === current));
  const suggestion = suggestions[current];
  if (!suggestion) return;
  $("list").children[current].scrollIntoView({ block: "nearest" });
  $("word").value = suggestion.word;
  $("proposals").replaceChildren(...suggestion.proposals.map((proposal, at) =>
    element("button", { onclick: () => choose(proposal), title: proposal.entry }, element("kbd", {}, at + 1), ` ${proposal.basis}`)));
  show(suggestion.examples[0]);
  choose(suggestion.proposals[0]);
}

async function refresh() {
  say("Looking for missed words…", "faint");
  suggestions = await call("suggestions");
  $("list").replaceChildren(...suggestions.map(({ word, changes, proposals }, at) =>
    element("li", { role: "option", onclick: () => select(at) }, element("b", {}, word), element("span", { className: "faint" }, changes.toLocaleString()), element("small", {}, proposals[0].entry))));
  say(suggestions.length ? "" : "Nothing is missed that would change a description.");
  select(0);
  $("list").focus();
}

function mark(word, isDone) {
  const at = suggestions.findIndex((suggestion) => suggestion.word === word);
  $("list").children[at]?.classList.toggle("done", isDone);
  return at;
}

async function accept() {
  const { word, path } = entry();
  await call("accept", { word, path });
  say(`Added “${word}” to ${path}`);
  const at = mark(word, true);
  if (at >= 0) select(at + 1); else { explain(); preview(); }
  $("list").focus();
}

async function undo() {
  const word = await call("undo", {});
  say(`Took “${word}” out again`);
  const at = mark(word, false);
  if (at >= 0) select(at); else { explain(); preview(); }
}

$("entry").onsubmit = (event) => { event.preventDefault(); accept(); };
$("word").onchange = $("path").onchange = preview;
$("undo").onclick = undo;
$("refresh").onclick = refresh;
$("text").oninput = explain;
$("sample").onclick = async () => show(await call("sample"));
$("more").onchange = ({ target }) => {
  if (!$("claims").querySelector(`[name=${target.value}]`)) $("claims").append(claimRow(target.value, "", ""));
  $("claims").querySelector(`[name=${target.value}]`).focus();
  target.value = "";
};
$("gold").onclick = async () => {
  const labels = Object.fromEntries([...$("claims").querySelectorAll("input")].map((input) => [input.name, input.value]));
  say(`The gold file has ${plural(await call("gold", { text: $("text").value, labels }), "row")}`);
  preview();
};

addEventListener("keydown", (event) => {
  if (event.key === "Escape") return $("list").focus();
  if (event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.matches("button")) return;
  const proposal = suggestions[current]?.proposals[event.key - 1];
  const action = proposal ? () => choose(proposal) : {
    ArrowDown: () => select(current + 1), j: () => select(current + 1), ArrowUp: () => select(current - 1), k: () => select(current - 1),
    Enter: accept, u: undo, e: () => $("path").select(), "/": () => $("text").select(),
  }[event.key];
  if (action) { event.preventDefault(); action(); }
});

refresh();
