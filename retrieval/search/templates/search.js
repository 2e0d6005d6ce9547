const form = document.querySelector("form");
const status = document.querySelector("#status");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { text, attributes, photo, rerank } = form.elements;
  const query = new URLSearchParams({ text: text.value, attributes: attributes.value, rerank: Boolean(rerank?.checked) });
  status.className = "faint";
  status.textContent = "Searching…";
  try {
    const response = await fetch(`search?${query}`, { method: "POST", body: photo.files[0] ?? "" });
    if (!response.ok) throw new Error((await response.json()).detail);
    document.querySelector("main").innerHTML = await response.text(); // escaped by the server's template
    status.textContent = "";
  } catch (error) {
    status.className = "bad";
    status.textContent = error.message;
  }
});
