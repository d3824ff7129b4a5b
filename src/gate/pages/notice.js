// The notice inside a workspace's own pages. It asks the gate whether there is anything to say, and shows the answer.
// It is a block and not a module, so that it also runs under a page's own rules for scripts.
{
  /** @typedef {{id: string, title: string, text: string, link: {url: string, text: string} | null}} Notice */

  const loaded = Date.now();
  // The page's own styles do not reach into a shadow root, and a constructed sheet passes its security policy.
  const host = document.createElement("berth-notice");
  const root = host.attachShadow({ mode: "open" });
  const style = new CSSStyleSheet();
  style.replaceSync(`
    div { all: initial; color-scheme: light dark; position: fixed; z-index: 2147483647; top: 40px; right: 16px;
      box-sizing: border-box; width: min(400px, 100vw - 32px); padding: 14px 18px; border-radius: 10px;
      border: 1px solid light-dark(#d8dce3, #39414d); border-left: 4px solid #d98a1f; box-shadow: 0 8px 28px #0004;
      background: light-dark(#fff, #1e232b); color: light-dark(#1b2029, #e7eaef); font: 14px/1.5 system-ui, sans-serif; }
    p { margin: 4px 0 10px; overflow-wrap: anywhere; }
    a, button { margin-right: 18px; padding: 4px 0; border: 0; background: none; color: light-dark(#1659c7, #86b4ff);
      font: inherit; font-weight: 600; text-decoration: underline; cursor: pointer; }`);
  root.adoptedStyleSheets = [style];

  /** The id of the last notice that came, and whether the user has dismissed it. */
  let last = "";
  let isDismissed = false;
  let shown = "null";

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   */
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** @param {Notice | null} notice */
  const show = (notice) => {
    isDismissed &&= notice?.id === last;
    last = notice?.id ?? "";
    if (JSON.stringify(notice) === shown) return;
    shown = JSON.stringify(notice);
    if (!notice || isDismissed) return host.remove();

    const dismiss = () => {
      isDismissed = true;
      host.remove();
    };
    const box = element("div", { role: "alert" });
    box.append(element("strong", { textContent: notice.title }), element("p", { textContent: notice.text }));
    if (notice.link) {
      box.append(element("a", { href: notice.link.url, textContent: notice.link.text, target: "_blank", rel: "noopener" }));
    }
    box.append(element("button", { textContent: "Dismiss", onclick: dismiss }));
    root.replaceChildren(box);
    document.documentElement.append(host);
  };

  const ask = async () => {
    if (document.hidden) return;
    const age = String(Math.max(0, Math.round((Date.now() - loaded) / 1000)));
    const query = new URLSearchParams({ at: location.pathname, age, last });
    const answer = await fetch(`${location.origin}/.berth/notice?${query}`).catch(() => null);
    if (answer?.ok) show(await answer.json());
  };

  document.addEventListener("visibilitychange", ask);
  setInterval(ask, 5000);
  void ask();
}
