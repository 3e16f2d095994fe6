// Refuses a file that is too large before it is sent. The server would refuse it afterwards.
const file = document.querySelector("input[type=file]");
file.addEventListener("change", () => {
  const isTooLarge = file.files[0]?.size > Number(file.dataset.largest);
  file.setCustomValidity(isTooLarge ? file.dataset.refusal : "");
  if (isTooLarge) file.reportValidity();
});
