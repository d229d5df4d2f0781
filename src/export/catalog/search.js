// Shows the props that have every word of the search. The address keeps it, so that it can be shared.
const input = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const count = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const total = count.value;

/** @param {string} text */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

const cards = Array.from(document.querySelectorAll("article"), (card) => {
  const texts = Array.from(card.querySelectorAll("h2, p, dd"), (part) => part.textContent);
  return { card, text: folded(texts.join(" ")) };
});

function filter() {
  const words = folded(input.value).split(/\s+/);
  for (const { card, text } of cards) {
    card.hidden = !words.every((word) => text.includes(word));
  }
  const shown = cards.filter(({ card }) => !card.hidden).length;
  count.value = shown === cards.length ? total : `${shown} of ${total}`;
}

input.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
  history.replaceState(null, "", `?q=${encodeURIComponent(input.value)}`);
});
input.value = new URLSearchParams(location.search).get("q") ?? "";
filter();
