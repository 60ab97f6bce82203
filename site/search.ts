// Search for a site that is opened from disk. There a page may not fetch, so the index comes as scripts, one at a time.

/** A link from the site's root, a caption, and the text to search. */
type Entry = [href: string, caption: string, text: string];

/** What a script of the index sets. */
declare let moiraiIndex: Entry[];

(() => {
  const RESULTS_AT_A_TIME = 100;

  const input = document.querySelector<HTMLInputElement>("#search");
  const results = document.querySelector<HTMLElement>("#results");
  const page = document.querySelector("main");
  if (!input?.form || !results || !page) return;
  const root = input.dataset.root ?? "";
  const partCount = Number(input.dataset.parts);

  /** Lower case, without accents. */
  const fold = (text: string) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

  const parts: Promise<{ entry: Entry; folded: string }[]>[] = [];
  const part = (number: number) =>
    (parts[number] ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `${root}search/${String(number + 1)}.js`;
      script.onload = () => {
        resolve(moiraiIndex.map((entry) => ({ entry, folded: fold(entry[2]) })));
      };
      script.onerror = reject;
      document.head.append(script);
    }));

  const element = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (Node | string)[]) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };

  const row = ([href, caption, text]: Entry) => {
    const link = element("a", element("span", text), " ", element("small", caption));
    link.href = root + href;
    return element("li", link);
  };

  let latest = 0;
  const search = async (most: number) => {
    const turn = ++latest;
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    const found: Entry[] = [];
    for (let number = 0; words.length > 0 && number < partCount && found.length <= most; number++) {
      const entries = await part(number);
      if (turn !== latest) return;
      for (const { entry, folded } of entries) {
        if (found.length <= most && words.every((word) => folded.includes(word))) found.push(entry);
      }
    }
    const shown = found.slice(0, most);
    const count = `${found.length > most ? "The first " : ""}${String(shown.length)}`;
    const heading = shown.length === 0 ? "Nothing found" : `${count} ${shown.length === 1 ? "result" : "results"}`;
    results.replaceChildren(element("h2", heading), element("ul", ...shown.map(row)));
    if (found.length > most) {
      const more = element("button", "Show more");
      more.onclick = () => {
        start(most + RESULTS_AT_A_TIME);
      };
      results.append(more);
    }
    show(words.length > 0);
  };

  const show = (searching: boolean) => {
    results.hidden = !searching;
    page.hidden = searching;
  };

  const start = (most: number) => {
    search(most).catch(() => {
      results.replaceChildren(element("h2", "The site's search folder is missing or incomplete"));
      show(true);
    });
  };

  input.form.hidden = false;
  input.oninput = () => {
    start(RESULTS_AT_A_TIME);
  };
  input.form.onsubmit = (event) => {
    event.preventDefault();
    results.querySelector("a")?.click();
  };
  // A result may lie on this same page, which then does not load again.
  results.onclick = (event) => {
    if (event.target instanceof Element && event.target.closest("a") && !event.ctrlKey && !event.metaKey) show(false);
  };
  document.onkeydown = (event) => {
    if (event.key === "/" && document.activeElement !== input) {
      event.preventDefault();
      input.focus();
    } else if (event.key === "Escape") {
      input.value = "";
      start(0);
    }
  };
})();
