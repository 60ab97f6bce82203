// Search for a site that is opened from disk. There a page may not fetch, so the index comes as scripts, one at a time.

/** A link from the site's root, a caption, and the text to search. Entities come first, and alone have aliases. */
type Entry = [href: string, caption: string, text: string, aliases?: string[]];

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

  const PLAIN: Record<string, string | undefined> = { ς: "σ", ø: "o", ł: "l", đ: "d" };
  /** Lower case with no accents, and with one form of sigma and of the apostrophe. */
  const fold = (text: string) =>
    text
      .normalize("NFD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase()
      .replace(/[ςøłđ’‘ʼʻ´]/g, (letter) => PLAIN[letter] ?? "'");
  const wordsOf = (text: string) => text.split(/\s+/).filter(Boolean);

  /** How well a name that holds all the words fits, the best least. It is the ranking of `src/history/namesakes.rs`. */
  const fit = (name: string, words: string[], isAlias: boolean) => {
    const closeness = (word: string) => {
      let best = 3;
      for (let at = name.indexOf(word); at >= 0; at = name.indexOf(word, at + word.length)) {
        if (/[\p{L}\p{N}]$/u.test(name.slice(0, at))) continue;
        best = Math.min(best, /^[\p{L}\p{N}]/u.test(name.slice(at + word.length)) ? 2 : 1);
      }
      return best;
    };
    const worst = wordsOf(name).join(" ") === words.join(" ") ? 0 : Math.max(...words.map(closeness));
    return (2 * worst + Number(isAlias)) * 2 ** 16 + Math.min(Array.from(name).length, 2 ** 16 - 1);
  };

  const parts: Promise<{ entry: Entry; folded: string[] }[]>[] = [];
  const part = (number: number) =>
    (parts[number] ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `${root}search/${String(number + 1)}.js`;
      script.onload = () => {
        resolve(moiraiIndex.map((entry) => ({ entry, folded: [entry[2], ...(entry[3] ?? [])].map(fold) })));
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
    const words = wordsOf(fold(input.value));
    const holds = (text: string) => words.every((word) => text.includes(word));
    const named: { entry: Entry; rank: number }[] = [];
    const others: Entry[] = [];
    // Any entity may be the best, so all are read. Of the rest, only enough.
    let enough = words.length === 0;
    for (let number = 0; number < partCount && !enough; number++) {
      const entries = await part(number);
      if (turn !== latest) return;
      for (const { entry, folded } of entries) {
        const [href, caption, text, aliases] = entry;
        enough = !aliases && named.length + others.length > most;
        if (enough) break;
        if (!folded.some(holds)) continue;
        if (aliases) {
          const ranks = folded.map((name, at) => (holds(name) ? fit(name, words, at > 0) : Infinity));
          const rank = ranks.reduce((a, b) => Math.min(a, b));
          const at = ranks.indexOf(rank);
          named.push({ entry: at > 0 ? [href, `${caption}, also ${aliases[at - 1] ?? ""}`, text] : entry, rank });
        } else others.push(entry);
      }
    }
    const found = [...named.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry), ...others];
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
