// Back shows a page as it was left. Its cards may have been answered since, and its form sent.
const sentAddress = document.currentScript.dataset.sent;
addEventListener("pageshow", async (event) => {
  const [navigation] = performance.getEntriesByType("navigation");
  if (!event.persisted && navigation?.type !== "back_forward") return;
  if (!sentAddress) return location.reload();
  const address = new URL(sentAddress, location.href);
  address.searchParams.set("key", document.querySelector("main [name=request_key]").value);
  // A form that was never sent keeps what was typed in it.
  if ((await fetch(address)).status === 200) location.replace(address);
});
