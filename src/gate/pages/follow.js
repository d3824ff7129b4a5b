// Keeps one of the gate's pages up to date without a reload, so that it keeps its place and its focus. The pages work
// without this script too.

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {Document} page */
function useLocalTimes(page) {
  for (const time of page.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    time.title = date.toLocaleString();
    if (time.matches(".clock")) {
      time.textContent = date.toLocaleString("en", { weekday: "short", hour: "numeric", minute: "2-digit" });
    }
  }
}

/**
 * Two nodes with the same key are versions of each other. A button whose meaning changes gets another key.
 * @param {Node} node
 */
function keyOf(node) {
  const names = node instanceof Element ? ["id", "name", "aria-label", "class"].map((it) => node.getAttribute(it)) : [];
  return `${node.nodeName} ${names.find(Boolean)}`;
}

/**
 * Changes `old` until it equals `fresh`, and keeps every node that it can.
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const unmatched = [...old.childNodes];
  for (const child of [...fresh.childNodes]) {
    const match = unmatched.findIndex((node) => keyOf(node) === keyOf(child));
    if (match < 0) {
      old.insertBefore(child, unmatched[0] ?? null);
      continue;
    }
    unmatched.splice(0, match).forEach((node) => node.remove());
    update(/** @type {Node} */ (unmatched.shift()), child);
  }
  unmatched.forEach((node) => node.remove());
}

const nextVisibilityChange = () =>
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

/** @param {HTMLElement} main */
async function follow(main) {
  while (main.dataset.follow) {
    const isBusy = "busy" in main.dataset;
    if (!("held" in main.dataset)) await (isBusy ? sleep(1500) : Promise.race([sleep(60000), nextVisibilityChange()]));
    while (document.hidden && !isBusy) await nextVisibilityChange();

    const answer = await fetch(main.dataset.follow).catch(() => null);
    // The server can be opened, the login has ended, or the workspace has gone. A reload shows which.
    if (answer && [204, 401, 403, 404].includes(answer.status)) return location.reload();
    const text = answer?.ok ? await answer.text().catch(() => "") : "";
    const page = new DOMParser().parseFromString(text, "text/html");
    const fresh = page.querySelector("main");
    if (!fresh) {
      await sleep(3000);
      continue;
    }
    useLocalTimes(page);
    document.title = page.title;
    update(main, fresh);
  }
}

// A redirect keeps the fragment of the address that a form was posted to.
document.addEventListener("submit", ({ target }) => {
  if (target instanceof HTMLFormElement && "keepsFragment" in target.dataset) {
    target.action = target.action.split("#")[0] + location.hash;
  }
});
useLocalTimes(document);
void follow(/** @type {HTMLElement} */ (document.querySelector("main")));
