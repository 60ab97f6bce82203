"use strict";
(() => {
    const RESULTS_AT_A_TIME = 100;
    const input = document.querySelector("#search");
    const results = document.querySelector("#results");
    const page = document.querySelector("main");
    if (!input?.form || !results || !page)
        return;
    const root = input.dataset.root ?? "";
    const partCount = Number(input.dataset.parts);
    const PLAIN = { ς: "σ", ø: "o", ł: "l", đ: "d" };
    const fold = (text) => text
        .normalize("NFD")
        .replace(/[\u0300-\u036f]/g, "")
        .toLowerCase()
        .replace(/[ςøłđ’‘ʼʻ´]/g, (letter) => PLAIN[letter] ?? "'");
    const wordsOf = (text) => text.split(/\s+/).filter(Boolean);
    const fit = (name, words, isAlias) => {
        const closeness = (word) => {
            let best = 3;
            for (let at = name.indexOf(word); at >= 0; at = name.indexOf(word, at + word.length)) {
                if (/[\p{L}\p{N}]$/u.test(name.slice(0, at)))
                    continue;
                best = Math.min(best, /^[\p{L}\p{N}]/u.test(name.slice(at + word.length)) ? 2 : 1);
            }
            return best;
        };
        const worst = wordsOf(name).join(" ") === words.join(" ") ? 0 : Math.max(...words.map(closeness));
        return (2 * worst + Number(isAlias)) * 2 ** 16 + Math.min(Array.from(name).length, 2 ** 16 - 1);
    };
    const parts = [];
    const part = (number) => (parts[number] ??= new Promise((resolve, reject) => {
        const script = document.createElement("script");
        script.src = `${root}search/${String(number + 1)}.js`;
        script.onload = () => {
            resolve(moiraiIndex.map((entry) => ({ entry, folded: [entry[2], ...(entry[3] ?? [])].map(fold) })));
        };
        script.onerror = reject;
        document.head.append(script);
    }));
    const element = (tag, ...children) => {
        const made = document.createElement(tag);
        made.append(...children);
        return made;
    };
    const row = ([href, caption, text]) => {
        const link = element("a", element("span", text), " ", element("small", caption));
        link.href = root + href;
        return element("li", link);
    };
    let latest = 0;
    const search = async (most) => {
        const turn = ++latest;
        const words = wordsOf(fold(input.value));
        const holds = (text) => words.every((word) => text.includes(word));
        const named = [];
        const others = [];
        let enough = words.length === 0;
        for (let number = 0; number < partCount && !enough; number++) {
            const entries = await part(number);
            if (turn !== latest)
                return;
            for (const { entry, folded } of entries) {
                const [href, caption, text, aliases] = entry;
                enough = !aliases && named.length + others.length > most;
                if (enough)
                    break;
                if (!folded.some(holds))
                    continue;
                if (aliases) {
                    const ranks = folded.map((name, at) => (holds(name) ? fit(name, words, at > 0) : Infinity));
                    const rank = ranks.reduce((a, b) => Math.min(a, b));
                    const at = ranks.indexOf(rank);
                    named.push({ entry: at > 0 ? [href, `${caption}, also ${aliases[at - 1] ?? ""}`, text] : entry, rank });
                }
                else
                    others.push(entry);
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
    const show = (searching) => {
        results.hidden = !searching;
        page.hidden = searching;
    };
    const start = (most) => {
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
    results.onclick = (event) => {
        if (event.target instanceof Element && event.target.closest("a") && !event.ctrlKey && !event.metaKey)
            show(false);
    };
    document.onkeydown = (event) => {
        if (event.key === "/" && document.activeElement !== input) {
            event.preventDefault();
            input.focus();
        }
        else if (event.key === "Escape") {
            input.value = "";
            start(0);
        }
    };
})();
