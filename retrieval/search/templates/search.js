import { $, call, element, faint, plural, say } from "./common.js";

const PAGE = 24, MOST_HITS = 1000, MOST_SIGHTINGS = 40;
const VERDICTS = { fits: ["good", "✓"], unsure: ["faint", "?"], "does not fit": ["bad", "✗"] };
const form = document.querySelector("form"), main = document.querySelector("main"), dialog = document.querySelector("dialog");
const photo = document.querySelector("#marking img");
// The address holds the whole search, and all else is drawn from it.
const asked = () => new URLSearchParams(location.search);
const pairs = () => (asked().get("attributes") ?? "").split(/[ ,]+/).filter(Boolean);
let newest = 0, drawn = null;

function go(changes) {
  const next = asked();
  for (const [name, value] of Object.entries({ text: form.text.value.trim(), top: "", ...changes })) {
    if (value === "") next.delete(name); else next.set(name, value);
  }
  if (`${next}` !== `${asked()}`) history[history.state?.hit ? "replaceState" : "pushState"](null, "", `?${next}`);
  return search();
}

const clock = (seconds) => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;
const nameOf = ({ file }) => file.split(/[/\\]/).pop();
const place = (seen) => nameOf(seen) + (seen.seconds === null ? "" : ` at ${clock(seen.seconds)}`);
const words = (name) => name.replaceAll("_", " ").replaceAll("|", " or ");
const reasons = (hit) => hit.attributes.map(({ attribute, label, verdict, probability }) => element(
  "span", { className: `chip ${VERDICTS[verdict][0]}`, title: `${verdict}: probability ${probability}` },
  `${VERDICTS[verdict][1]} ${words(attribute)} ${words(label)}`));
const removable = (label, changes) => element("button", { type: "button", className: "chip", ariaLabel: `Remove ${label}`, onclick: () => go(changes) }, `${label} ✕`);
const person = (seen) => element("img", { src: `api/hits/${seen.id}/person`, alt: nameOf(seen), loading: "lazy" });

function open(hit, seen = hit) {
  $("where").textContent = place(seen);
  $("folder").textContent = `in ${seen.file.slice(0, -nameOf(seen).length)}`;
  $("large").src = `api/hits/${seen.id}/frame`;
  $("reasons").replaceChildren(...reasons(hit));
  const step = Math.ceil(hit.sightings.length / MOST_SIGHTINGS);
  if (seen === hit) {
    $("sightings").replaceChildren(...hit.sightings.filter((_, at) => hit.sightings.length > 1 && at % step === 0).map((other) =>
      element("button", { onclick: () => open(hit, other) }, person(other), other.seconds === null ? nameOf(other) : clock(other.seconds))));
  }
  $("like").onclick = () => { dialog.close(); scrollTo(0, 0); go({ like: seen.id, text: "", attributes: "", photo: "", box: "", rerank: "" }); };
  if (dialog.open) return;
  history.pushState({ hit: true }, "");  // so that Back closes it
  dialog.showModal();
}

function card(hit) {
  const [first, last] = [hit.sightings[0], hit.sightings.at(-1)];
  const span = first?.seconds == null ? "" : `, ${clock(first.seconds)} to ${clock(last.seconds)}`;
  const gates = hit.word_gates.map(([word, gate]) => element("span", { style: `opacity: ${0.25 + 0.75 * gate}` }, `${word} `));
  const onkeydown = (event) => { if (event.key === "Enter") { event.preventDefault(); open(hit); } };
  return element("figure", { className: "card hit", tabIndex: 0, onclick: () => open(hit), onkeydown },
    element("div", { className: "views" }, person(hit)),
    element("figcaption", {},
      element("div", { className: "name faint", title: hit.file }, element("b", {}, hit.rank), ` ${place(hit)}`),
      element("div", { className: "name" }, hit.sightings.length > 1 ? `seen ${hit.sightings.length} times${span}` : ""),
      ...reasons(hit), element("p", { className: "gates" }, ...gates)));
}

function drawMark(box) {
  $("mark").hidden = !box;
  const whole = [photo.naturalWidth, photo.naturalHeight];
  box?.forEach((side, at) => ($("mark").style[["left", "top", "width", "height"][at]] = `${100 * side / whole[at % 2]}%`));
}

function drawForm(query) {
  form.text.value = query.get("text") ?? "";
  form.rerank.checked = query.get("rerank") === "true";
  $("asked").replaceChildren(
    ...pairs().map((pair) => removable(words(pair.replace("=", ": ")), { attributes: pairs().filter((other) => other !== pair).join(" ") })),
    ...query.has("photo") ? [removable("your photo", { photo: "", box: "" })] : [],
    ...query.has("box") ? [removable("the box", { box: "" })] : [],
    ...query.has("like") ? [removable("like the chosen hit", { like: "" })] : []);
  $("photo").hidden = !query.has("photo");
  photo.onload = () => drawMark(query.get("box")?.split(","));
  if (query.has("photo")) photo.src = `api/photos/${encodeURIComponent(query.get("photo"))}`;
}

async function search() {
  const query = asked(), own = ++newest, top = Number(query.get("top") ?? PAGE);
  drawn = location.search;
  drawForm(query);
  let answer = { hits: [], understood: { attributes: {}, notes: [] } }, fault = "";
  if (["text", "attributes", "photo", "like"].some((name) => query.get(name))) {
    say("Searching…", "faint");
    answer = await call(`api/search?${query}`).catch((error) => { fault = error.message; return answer; });
  }
  if (own !== newest) return;
  const { hits, understood } = answer, read = query.get("text") && !fault ? Object.entries(understood.attributes) : [];
  say(fault, "bad");
  $("understood").replaceChildren(faint(read.length ? "Read as " : query.get("text") && !fault ? "No attribute was read; the words alone count." : ""),
    ...read.map(([name, label]) => element("span", { className: "chip" }, `${words(name)}: ${words(label)}`)),
    ...understood.notes.map((note) => element("span", { className: "bad" }, ` ${note}`)));
  main.replaceChildren(...hits.map(card));
  form.group.checked = query.has("group") ? query.get("group") === "true" : hits.some((hit) => hit.sightings.length);
  $("more").hidden = hits.length < top || top >= MOST_HITS;
  $("more").onclick = () => go({ top: Math.min(top + PAGE, MOST_HITS) });
}

form.onsubmit = (event) => { event.preventDefault(); go({}); };
form.rerank.onchange = () => go({ rerank: form.rerank.checked || "" });
form.group.onchange = () => go({ group: form.group.checked });
form.photo.onchange = async () => {
  const [file] = form.photo.files;
  const kept = file && await call("api/photos", file).finally(() => (form.photo.value = ""));
  if (kept) go({ photo: kept.photo, box: "", like: "" });
};
$("attribute").onchange = ({ target }) => {
  const pair = target.value;
  target.value = "";
  go({ attributes: [...new Set([...pairs(), pair])].join(" ") });
};
$("marking").onpointerdown = (down) => {
  const frame = photo.getBoundingClientRect(), scale = photo.naturalWidth / frame.width;
  const at = ({ clientX, clientY }) => [[clientX - frame.x, frame.width], [clientY - frame.y, frame.height]]
    .map(([value, most]) => Math.round(scale * Math.min(Math.max(value, 0), most)));
  const boxTo = (event) => {
    const [[x, y], [toX, toY]] = [at(down), at(event)];
    return [Math.min(x, toX), Math.min(y, toY), Math.abs(x - toX), Math.abs(y - toY)];
  };
  $("marking").setPointerCapture(down.pointerId);
  $("marking").onpointermove = (event) => drawMark(boxTo(event));
  $("marking").onpointerup = (event) => {
    $("marking").onpointermove = $("marking").onpointerup = null;
    go({ box: Math.min(...boxTo(event).slice(2)) > 3 ? boxTo(event).join() : "" });
  };
};
$("close").onclick = () => dialog.close();
dialog.onclick = ({ target }) => target === dialog && dialog.close();
dialog.onclose = () => history.state?.hit && history.back();
addEventListener("popstate", () => { dialog.close(); if (location.search !== drawn) search(); });

search();
call("api/health").then(({ persons, frames, rerank, attributes }) => {
  $("size").textContent = `${plural(persons, frames ? "sighting" : "photo")}`;
  $("grouping").hidden = !frames;
  $("reranking").hidden = !rerank;
  $("attribute").replaceChildren(element("option", { value: "" }, "Add an attribute…"), ...Object.entries(attributes).map(([name, values]) =>
    element("optgroup", { label: words(name) }, ...values.map((value) => element("option", { value: `${name}=${value}` }, `${words(name)}: ${words(value)}`)))));
});
