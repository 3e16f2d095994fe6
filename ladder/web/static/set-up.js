// A server is often set to UTC, so the browser's time zone is the better guess.
const menu = document.querySelector("select[data-guess]");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (menu && [...menu.options].some((option) => option.value === zone)) menu.value = zone;
