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
    const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
    const parts = [];
    const part = (number) => (parts[number] ??= new Promise((resolve, reject) => {
        const script = document.createElement("script");
        script.src = `${root}search/${String(number + 1)}.js`;
        script.onload = () => {
            resolve(moiraiIndex.map((entry) => ({ entry, folded: fold(entry[2]) })));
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
        const words = fold(input.value).split(/\s+/).filter(Boolean);
        const found = [];
        for (let number = 0; words.length > 0 && number < partCount && found.length <= most; number++) {
            const entries = await part(number);
            if (turn !== latest)
                return;
            for (const { entry, folded } of entries) {
                if (found.length <= most && words.every((word) => folded.includes(word)))
                    found.push(entry);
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
