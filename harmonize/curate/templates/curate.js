import { $, call, deliberate, element, faint, latest, marked, onKeys, plural, say } from "./common.js";

let suggestions = [], entries = [], current = 0;
// The curator's corrections to the sentence's values, by attribute, until they are saved.
let corrections = {}, correctedText = "", isOwnSentence = false;

const row = (...cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
const entry = () => ({ word: $("word").value.trim(), path: $("path").value });
const onDisk = (word) => entries.find((held) => held.word === word);

function claimRow(attribute, value, note) {
  const input = element("input", { name: attribute, value, ariaLabel: attribute, className: attribute in corrections ? "own" : "" });
  input.oninput = () => { corrections[attribute] = input.value; correctedText = $("text").value; input.className = "own"; };
  return row(attribute, input, faint(note));
}

const explain = latest(async () => {
  const { pieces, claims, saved } = await call("explain", { text: $("text").value }).catch((error) => {
    $("marked").replaceChildren();
    $("claims").replaceChildren();
    throw error;
  });
  const read = Object.fromEntries(claims.map((claim) => [claim.attribute, claim]));
  const typingIn = document.activeElement.closest("#claims") && document.activeElement.name;
  $("marked").replaceChildren(...marked(pieces));
  $("claims").replaceChildren(...Object.keys({ ...read, ...saved, ...corrections }).map((name) => claimRow(
    name, corrections[name] ?? (saved ? saved[name] : read[name]?.label) ?? "",
    saved ? `saved; read as ${read[name]?.label ?? "nothing"}` : read[name]?.rule ?? "")));
  if (typingIn) $("claims").querySelector(`[name=${typingIn}]`)?.focus();
});

function show(text) {
  $("text").value = text;
  corrections = {};
  isOwnSentence = false;
  explain();
}

const preview = latest(async () => {
  for (const id of ["effect", "changes", "score", "examples"]) $(id).replaceChildren();
  if (!entry().word || !entry().path) return;
  $("effect").textContent = "Trying it out…";
  const { changed, changes, gold } = await call("preview", entry()).finally(() => ($("effect").textContent = ""));
  $("effect").textContent = `Would change ${plural(changed, "description")}`;
  $("changes").replaceChildren(...changes.slice(0, 8).map((c) => row(c.attribute, `${c.old || "unknown"} → ${c.new || "unknown"}`, c.count.toLocaleString())));
  $("score").textContent = gold.before ? `F1 on the gold file: ${gold.before.f1.toFixed(3)} → ${gold.after.f1.toFixed(3)}` : "";
  const samples = [...new Set(changes.flatMap((change) => change.samples))].slice(0, 5);
  $("examples").replaceChildren(...samples.map((text) => element("p", { onclick: () => show(text), title: "Explain this one" }, text)));
});

const option = ({ path, name }) => element("option", { value: path }, name);

function choose(choice) {
  if (choice && ![...$("path").options].some(({ value }) => value === choice.path)) $("path").append(option(choice));
  $("path").value = choice?.path ?? "";
  preview();
}

function drawList() {
  $("list").replaceChildren(...suggestions.map(({ word, count, proposals }, at) => element(
    "li", { role: "option", ariaSelected: at === current, className: onDisk(word) ? "done" : "", onclick: () => select(at) },
    element("b", {}, word), faint(count.toLocaleString()), element("small", {}, (onDisk(word) ?? proposals[0])?.name ?? "no guess"))));
}

function select(number) {
  current = Math.max(0, Math.min(number, suggestions.length - 1));
  drawList();
  const suggestion = suggestions[current];
  if (!suggestion) return;
  $("list").children[current].scrollIntoView({ block: "nearest" });
  $("word").value = suggestion.word;
  $("proposals").replaceChildren(...suggestion.proposals.map((proposal, at) =>
    element("button", { onclick: () => choose(proposal), title: proposal.name }, element("kbd", {}, at + 1), ` ${proposal.basis}`)));
  if (isOwnSentence || Object.keys(corrections).length) explain(); else show(suggestion.example);
  choose(onDisk(suggestion.word) ?? suggestion.proposals[0]);
}

// Ticks and entries are drawn from the files alone.
async function readFiles() {
  const state = await call("state"), chosen = $("path").selectedOptions[0];
  entries = state.entries;
  $("path").replaceChildren(option({ path: "", name: "choose…" }),
    ...Object.entries(state.choices).map(([label, own]) => element("optgroup", { label }, ...own.map(option))));
  if (chosen && ![...$("path").options].some(({ value }) => value === chosen.value)) $("path").append(chosen);
  $("path").value = chosen?.value ?? "";
  $("more").replaceChildren(option({ path: "", name: "Add an attribute…" }), ...state.attributes.map((name) => option({ path: name, name })));
  $("entries").replaceChildren(...entries.map((held) => row(element("b", {}, held.word), held.name,
    element("button", { onclick: () => remove(held), title: held.file, ariaLabel: `Remove ${held.word}` }, "Remove"))));
  drawList();
}

async function refresh() {
  say("Looking for missed words…", "faint");
  await readFiles();
  suggestions = await call("suggestions");
  if ($("status").className === "faint") say(suggestions.length ? "" : "Every word is known.");
  if (document.activeElement.matches("#word, #path")) return drawList();
  select(0);
  if (!document.activeElement.matches("input, textarea, select")) $("list").focus();
}

async function changed(message) {
  await readFiles();
  say(message);
  explain();
  preview();
}

const accept = deliberate(async () => {
  const { word, path } = entry(), name = $("path").selectedOptions[0]?.text;
  if (!word || !path) return void say("Give a word, and choose what it is.", "bad");
  const isNew = await call("accept", { word, path });
  await changed(isNew ? `Added “${word}” as ${name}` : `“${word}” is there already`);
  const movesOn = suggestions[current]?.word === word && current + 1 < suggestions.length;
  if (movesOn) select(current + 1);
  $("list").focus();
  return movesOn;
});

async function remove({ word, path }) {
  await changed(await call("remove", { word, path }) ? `Took “${word}” out` : `“${word}” was gone already`);
}

async function undo() {
  const word = await call("undo", {});
  await readFiles();
  const at = suggestions.findIndex((suggestion) => suggestion.word === word);
  if (at >= 0) select(at);
  await changed(onDisk(word) ? `“${word}” is ${onDisk(word).name} again` : `Took “${word}” out again`);
}

$("entry").onsubmit = (event) => { event.preventDefault(); accept(); };
$("word").onchange = $("path").onchange = preview;
$("undo").onclick = undo;
$("refresh").onclick = refresh;
$("sample").onclick = async () => show(await call("sample"));
$("text").oninput = () => {
  const words = new Set($("text").value.split(/\W+/)), before = correctedText.split(/\W+/);
  // Corrections outlast an edit of their sentence, but not its replacement.
  if (2 * before.filter((word) => words.has(word)).length < before.length) corrections = {};
  isOwnSentence = Boolean($("text").value);
  explain();
};
$("more").onchange = ({ target }) => {
  if (!$("claims").querySelector(`[name=${target.value}]`)) $("claims").append(claimRow(target.value, "", ""));
  $("claims").querySelector(`[name=${target.value}]`).focus();
  target.value = "";
};
$("gold").onclick = async () => {
  const rows = await call("gold", { text: $("text").value, labels: corrections });
  corrections = {};
  isOwnSentence = false;
  say(`The gold file has ${plural(rows, "row")}`);
  explain();
  preview();
};

const walk = (step) => () => { isOwnSentence = false; select(current + step); };
const propose = (at) => () => suggestions[current]?.proposals[at] && choose(suggestions[current].proposals[at]);
onKeys({
  ArrowDown: walk(1), j: walk(1), ArrowUp: walk(-1), k: walk(-1), 1: propose(0), 2: propose(1), 3: propose(2), 4: propose(3),
  Enter: accept, u: undo, e: () => $("path").focus(), "/": () => $("text").select(), Escape: () => $("list").focus(),
});
addEventListener("focus", readFiles);

isOwnSentence = Boolean($("text").value);
if (isOwnSentence) explain();
refresh();
