// Keeps a page fresh. It leaves alone one on which someone is typing, or has typed.
const livePage = document.currentScript.dataset.page;
const steadyParts = (main) => [...main.children].filter((part) => !part.matches("script, [role=status], [role=alert], .receipt"));
const textOf = (main) => steadyParts(main).map((part) => part.textContent).join();
const isInUse = () =>
  document.activeElement.matches("input") ||
  [...document.querySelectorAll("main input:not([type=hidden])")].some((box) => box.value);

async function refresh() {
  if (document.hidden || isInUse()) return;
  // A page that is out of reach for a moment keeps what it shows.
  const answer = await fetch(livePage).catch(() => null);
  if (!answer?.ok) return;
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("main");
  const shown = document.querySelector("main");
  if (fresh && !isInUse() && textOf(fresh) !== textOf(shown)) shown.replaceChildren(...steadyParts(fresh));
}

setInterval(refresh, 5000);
document.addEventListener("visibilitychange", refresh);
