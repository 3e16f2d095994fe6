// A mailed link carries its token after the "#". Put it in the form, and leave the press to a
// person, because some mail scanners run a page's scripts.
function fillIn() {
  const token = location.hash.slice(1);
  if (!token || token === "main") return;
  history.replaceState(null, "", location.pathname + location.search);
  const field = document.getElementById("mailed-link").elements.token;
  field.value = token;
  field.closest("label").style.display = "none";
}

addEventListener("hashchange", fillIn);
fillIn();
