// Every page works without this: it keeps a job's progress current, and adds Copy buttons.

let isTyping = false;
document.addEventListener("input", () => (isTyping = true));

async function follow(panel) {
  const show = (name, text) => {
    const place = panel.querySelector(`[data-show=${name}]`);
    if (place && place.textContent !== text) place.textContent = text;
  };
  let job;
  try {
    job = await (await fetch(panel.dataset.job)).json();
  } catch {
    return show("stage", "The dashboard has stopped");
  }
  if (!job.running) {
    if (!isTyping) return location.reload();
    panel.textContent = "Done. Reload the page when you have finished typing.";
    return;
  }
  for (const name of ["stage", "count", "clock", "latest"]) show(name, job[name]);
  const bar = panel.querySelector("progress");
  if (job.share) bar?.setAttribute("value", job.share);
  else bar?.removeAttribute("value");
  setTimeout(follow, 250, panel);
}
document.querySelectorAll("[data-job]").forEach(follow);

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.onclick = async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
  };
}
