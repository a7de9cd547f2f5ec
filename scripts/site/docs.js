// docs/*.md as HTML.
import { readdirSync, readFileSync } from "node:fs";
import { extname, join, parse } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const FOLDER = "docs";

/** @typedef {Record<string, { title: string, html: string }>} Docs by the name of the HTML file */

/**
 * @param {(path: string) => string} imageUrl
 * @returns {Docs}
 */
export function renderDocs(imageUrl) {
  const files = readdirSync(FOLDER).filter((file) => extname(file) === ".md");
  const marked = new Marked(gfmHeadingId(), {
    walkTokens(token) {
      if (token.type === "image") token.href = imageUrl(join(FOLDER, token.href));
    },
    renderer: {
      link({ href, tokens }) {
        const [file, anchor] = href.split(/(?=#)/);
        const text = this.parser.parseInline(tokens);
        if (files.includes(file)) return `<a href="${parse(file).name}.html${anchor ?? ""}">${text}</a>`;
        // The site has no copy of the repository's other files.
        return /^(https?:|#)/.test(href) ? false : text;
      },
    },
  });
  const pages = files.map((file) => {
    const html = marked
      .parse(readFileSync(join(FOLDER, file), "utf8"), { async: false })
      // What scrolls sideways must be within a keyboard's reach.
      .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
    const title = html.match(/<h1.*?>(.*?)<\/h1>/)?.[1].replace(/<.*?>/g, "");
    if (!title) throw new Error(`${join(FOLDER, file)} has no title`);
    return [`${parse(file).name}.html`, { title, html }];
  });
  return Object.fromEntries(pages);
}

/**
 * @param {Docs} docs
 * @param {string} name
 * @returns {string} the page, after links to all of them
 */
export function article(docs, name) {
  const links = Object.entries(docs).map(
    ([file, { title }]) => `<a href="${file}"${file === name ? ' aria-current="page"' : ""}>${title}</a>`,
  );
  return `<div class="manual" lang="en"><nav aria-label="Manual">${links.join("")}</nav><article>${docs[name].html}</article></div>`;
}
