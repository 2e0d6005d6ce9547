import { $, call, deliberate, element, faint, latest, marked, onKeys, plural, say } from "./common.js";

let suspects = [], current = 0, shown = null;

function drawList() {
  $("list").replaceChildren(...suspects.map((s, at) => element(
    "li", { role: "option", ariaSelected: at === current, className: s.decided ? "done" : "", onclick: () => select(at) },
    element("b", {}, s.source_person_id), faint(s.doubt.toFixed(2)),
    element("small", {}, s.decided ? `${s.attribute} is ${s.decided}` : `${s.attribute}: ${s.value} or ${s.suggested}?`))));
}

const showPerson = latest(async () => {
  const suspect = suspects[current];
  const { pictures, said, not_shown, values } = await call(`person?${new URLSearchParams({ person_id: suspect.person_id, attribute: suspect.attribute })}`);
  $("title").textContent = `${suspect.source_person_id}: ${suspect.source} says that ${suspect.attribute} is ${suspect.value}`;
  $("accept").textContent = `Accept ${suspect.suggested}`;
  $("keep").textContent = `Keep ${suspect.value}`;
  $("change").replaceChildren(element("option", { value: "" }, "Change to…"), ...values.map((value) => element("option", {}, value)));
  $("pictures").replaceChildren(...pictures.length ? pictures.map((src) => element("img", { src, alt: "" })) : [faint("No image is at hand.")]);
  $("said").replaceChildren(...said.map(({ source, pieces, labels }) => element(
    "p", { className: "marked" }, faint(`${source} `), ...marked(pieces), ...labels.map((label) => element("span", { className: "chip" }, label)))),
  faint(not_shown ? `${plural(not_shown, "more annotation")} give no other value.` : ""));
  $("person").hidden = false;
  shown = suspect;
});

function select(number) {
  current = Math.max(0, Math.min(number, suspects.length - 1));
  drawList();
  if (!suspects.length) return say("No label is in doubt.");
  $("list").children[current].scrollIntoView({ block: "nearest" });
  showPerson();
}

// A decision is about the person on the screen, even while the next one loads.
const decide = deliberate(async (valueOf) => {
  if (!shown) return;
  const { source_person_id: person_id, attribute } = shown, value = valueOf(shown);
  await call("decide", { person_id, attribute, value });
  suspects = await call("suspects");
  say(value ? `${person_id}: ${attribute} is ${value}` : `Took the decision on ${person_id} back`);
  select(current + Boolean(value));
  $("list").focus();
  return Boolean(value);
});

$("accept").onclick = () => decide((suspect) => suspect.suggested);
$("keep").onclick = () => decide((suspect) => suspect.value);
$("back").onclick = () => decide(() => null);
// The keyboard changes a closed list at every letter, so there Enter confirms.
let isByKeys = false;
const change = () => $("change").value && decide(() => $("change").value);
$("change").onpointerdown = () => { isByKeys = false; };
$("change").onkeydown = (event) => { isByKeys = true; if (event.key === "Enter") { event.preventDefault(); change(); } };
$("change").onchange = () => isByKeys || change();
onKeys({
  ArrowDown: () => select(current + 1), ArrowUp: () => select(current - 1), a: $("accept").onclick, k: $("keep").onclick,
  u: $("back").onclick, c: () => $("change").focus(), Escape: () => $("list").focus(),
});

say("Comparing the sources…", "faint");
call("suspects").then((found) => { suspects = found; say(""); select(0); });
