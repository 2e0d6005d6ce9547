// What the pages' scripts share.
export const $ = (id) => document.getElementById(id);

// Strings become text nodes, so a caption is never read as markup.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
export const faint = (text) => element("span", { className: "faint" }, text);
export const say = (text, className = "good") => Object.assign($("status"), { textContent: text, className });
export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
export const marked = (pieces) => pieces.map(({ text, labels, hue }) =>
  labels.length ? element("mark", { style: `--hue: ${hue}` }, text, element("small", {}, labels.join(" · "))) : text);

export async function call(path, body) {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const post = body && { method: "POST", ...(body instanceof Blob ? { body } : json) };
  const response = await fetch(path, post).catch(() => { throw new Error("The server does not answer."); });
  const answer = await response.json().catch(() => ({ detail: `The server failed (${response.status}).` }));
  if (!response.ok) throw new Error(typeof answer.detail === "string" ? answer.detail : "Something is missing or out of range.");
  return answer;
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  say(event.reason.message, "bad");
});

// One request at a time, then one more for whatever changed meanwhile: walking fast builds no queue.
export function latest(work) {
  let running = false, again = false;
  return async function run() {
    if (running) return void (again = true);
    running = true;
    try { await work(); } finally { running = false; if (again) { again = false; run(); } }
  };
}

// For a decision that moves on to the next item: a double click must not decide that one unseen.
export function deliberate(work, pause = 600) {
  let readyAt = 0;
  return async (...given) => {
    if (performance.now() < readyAt) return;
    readyAt = Infinity;
    let movedOn = false;
    try { movedOn = await work(...given); } finally { readyAt = performance.now() + (movedOn ? pause : 0); }
  };
}

export function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input, textarea, select") || (event.key === "Enter" && event.target.matches("button, a, summary"));
    if ((isTyping && event.key !== "Escape") || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
