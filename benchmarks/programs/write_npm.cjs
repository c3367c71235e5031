// Usage: write_npm.cjs PACKAGE FILE piped|batched|gzip
// Writes a TSV or JSON Lines file's sitemaps into `out`.
const { once } = require("node:events");
const fs = require("node:fs");
const zlib = require("node:zlib");

const [, , library, input, mode] = process.argv;
const gzip = mode === "gzip";
const { SitemapStream } = require(library);

// Piped, as in its README, the library hands on one entry at a time. Batches of 64 KB are quicker.
function openSitemap(number) {
  const file = fs.createWriteStream(`out/sitemap-${number}.xml${gzip ? ".gz" : ""}`);
  const sitemap = new SitemapStream();
  if (mode === "piped") {
    sitemap.pipe(file);
    return sitemap;
  }
  const sink = gzip ? zlib.createGzip() : file;
  if (gzip) sink.pipe(file);
  let text = "";
  return sitemap
    .on("data", (piece) => {
      text += piece;
      if (text.length >= 65536) {
        sink.write(text);
        text = "";
      }
    })
    .on("end", () => sink.end(text));
}

function fromTsv(line) {
  const [url, lastmod, changefreq, priority] = line.split("\t");
  return { url, lastmod, changefreq, priority: Number(priority) };
}

function fromJson(line) {
  const { loc, lastmod, images, alternates } = JSON.parse(line);
  const links = Object.entries(alternates).map(([lang, url]) => ({ lang, url }));
  return { url: loc, lastmod, img: images, links };
}

async function main() {
  fs.mkdirSync("out");
  const parse = input.endsWith(".tsv") ? fromTsv : fromJson;
  let sitemap, rest = "", count = 0;
  for await (const chunk of fs.createReadStream(input, "utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      if (line.startsWith("loc\t")) continue;
      if (count++ % 50000 === 0) {
        sitemap?.end();
        sitemap = openSitemap(Math.ceil(count / 50000));
      }
      if (!sitemap.write(parse(line))) await once(sitemap, "drain");
    }
  }
  sitemap.end();
}

main();
