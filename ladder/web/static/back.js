// Back shows a page as it was left. Its cards may have been answered since, and its form sent.
const sentAddress = document.currentScript.dataset.sent;
const keyField = document.querySelector("main [name=request_key]");
addEventListener("pageshow", async (event) => {
  const [navigation] = performance.getEntriesByType("navigation");
  const isBack = event.persisted || navigation?.type === "back_forward";
  if (!sentAddress) return isBack && location.reload();
  // A form that is fetched again on Back has a new key, so the history keeps its old one.
  const key = (isBack && history.state?.key) || keyField.value;
  keyField.value = key;
  history.replaceState({ key }, "");
  if (!isBack) return;
  const address = new URL(sentAddress, location.href);
  address.searchParams.set("key", key);
  // A form that was never sent keeps what was typed in it.
  if ((await fetch(address)).status === 200) location.replace(address);
});
