// Filters the page's lists as one types. It fetches nothing, so it works from a disk too.
const box = document.getElementById("search");
const field = box.querySelector("input");
// Unicode does not split these into a letter and an accent.
const letters = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ħ: "h", ς: "σ", "’": "'" };
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/./gu, (each) => letters[each] ?? each);
const items = [...document.querySelectorAll("[data-names]")].map((item) => [item, plain(item.dataset.names)]);

function filter() {
  const words = plain(field.value).split(/\s+/).filter(Boolean);
  for (const [item, names] of items) item.hidden = !words.every((word) => names.includes(word));
  for (const section of document.querySelectorAll("main section")) {
    section.hidden = !section.querySelector("li:not([hidden])");
  }
  const found = items.filter(([item]) => !item.hidden).length;
  box.querySelector("[role=status]").textContent = words.length ? `${found || "Nothing"} found.` : "";
}

field.addEventListener("input", filter);
addEventListener("pageshow", filter);
box.hidden = false;
