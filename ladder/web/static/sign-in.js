// A link carries its token after the "#", which reaches no server's or proxy's log.
// Take it out of the address bar, and post it.
function signIn() {
  const token = location.hash.slice(1);
  if (!token || token === "main") return;
  history.replaceState(null, "", location.pathname + location.search);
  const form = document.getElementById("sign-in");
  form.elements.token.value = token;
  form.submit();
}

addEventListener("hashchange", signIn);
signIn();
