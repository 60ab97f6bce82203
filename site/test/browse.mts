// Opens an exported site from disk in Chromium, follows every link, searches for each query, and prints what it saw.
// Usage: node browse.mjs FOLDER [QUERY…]. CHROMIUM names the browser if `chromium` is not on the PATH.

import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [folder, ...queries] = process.argv.slice(2);
const root = pathToFileURL(path.resolve(folder)).href + "/";
const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find((file) => existsSync(file)),
  args: ["--disable-gpu", "--disable-quic"],
});
const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
page.setDefaultTimeout(120_000);

const problems: string[] = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("console", (message) => problems.push(message.text()));
page.on("requestfailed", (request) => problems.push(`${request.url()} did not load`));
page.on("request", (request) => request.url().startsWith(root) || problems.push(`${request.url()} is outside`));
page.on("dialog", (dialog) => {
  problems.push(`a dialog says ${dialog.message()}`);
  void dialog.dismiss();
});

const read = () =>
  page.evaluate(() => ({
    heading: document.querySelector("h1")?.textContent,
    text: document.querySelector("main")?.textContent,
    elements: [...new Set([...document.querySelectorAll("main *")].map((element) => element.localName))],
    ids: [...document.querySelectorAll("[id]")].map((element) => element.id),
    links: [...document.querySelectorAll("a")].map((link) => link.href),
    overflows: document.documentElement.scrollWidth > window.innerWidth,
  }));

const pages = new Map<string, Awaited<ReturnType<typeof read>>>();
const links = new Set([`${root}index.html`]);
const follow = async () => {
  for (const link of links) {
    const [url, anchor] = link.split("#") as [string, string?];
    const name = decodeURIComponent(url.slice(root.length));
    if (!url.startsWith(root)) throw new Error(`${link} leads out of the site`);
    let seen = pages.get(name);
    if (!seen) {
      await page.goto(url);
      pages.set(name, (seen = await read()));
      seen.links.forEach((link) => links.add(link));
    }
    if (anchor && !seen.ids.includes(anchor)) problems.push(`${link} has no target`);
  }
};
await follow();

// From the page found last, which lies in a subfolder.
const deepest = root + ([...pages.keys()].at(-1) ?? "");
const searches = [];
for (const query of queries) {
  await page.goto(deepest);
  await page.getByRole("searchbox").fill(query);
  await page.locator("#results h2").waitFor();
  const found = await page.locator("#results a span").allTextContents();
  const targets = await page.locator("#results a").evaluateAll((all: HTMLAnchorElement[]) => all.map((a) => a.href));
  targets.forEach((link) => links.add(link));
  if (found.length > 0) {
    await page.getByRole("searchbox").press("Enter");
    await page.waitForURL(targets[0]);
  }
  searches.push({ found, opened: found.length > 0 ? (await read()).heading : null });
}
await follow();

await browser.close();
console.log(JSON.stringify({ problems, pages: Object.fromEntries(pages), searches }));
