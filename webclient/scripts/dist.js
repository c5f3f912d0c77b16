// `node scripts/dist.js pack [FOLDER]` compresses Vite's build into the folder that Go embeds.
// `node scripts/dist.js check` fails where that folder was built from other sources. It needs no npm packages.
import { createHash } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { gzipSync } from "node:zlib";

const FONT_LICENCE = "node_modules/@fontsource-variable/inter/LICENSE";
const NOT_SOURCE = /\.test\.|_test\.go$|\.md$|\/(testdata|generated)\/|\/\./;

/** @param {string} folder @returns {string[]} */
function files(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();
}

/** A hash of what the app is made of: its sources, graphcore's, and the packages that ship in it. @returns {string} */
function stamp() {
  const hash = createHash("sha256");
  const folders = ["src", "public", "../graphcore"];
  const sources = folders.flatMap((folder) => files(folder).map((name) => `${folder}/${name}`));
  for (const path of ["index.html", "vite.config.ts", ...sources.filter((path) => !NOT_SOURCE.test(path.slice(2)))]) {
    hash.update(`${path}\0${readFileSync(path, "latin1").replaceAll("\r\n", "\n")}\0`);
  }
  for (const [name, { version, dev }] of Object.entries(
    JSON.parse(readFileSync("package-lock.json", "utf8")).packages,
  )) {
    if (name && !dev) hash.update(`${name}@${version}\0`);
  }
  return `${hash.digest("hex")}\n`;
}

/** @param {string} folder */
function pack(folder) {
  // Vite lists the licences of scripts only.
  appendFileSync("build/app/licenses.txt", `\n## Inter\n\n${readFileSync(FONT_LICENCE, "utf8")}`);
  rmSync(folder, { recursive: true, force: true });
  for (const name of files("build/app")) {
    const path = join(folder, `${name}.gz`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, gzipSync(readFileSync(join("build/app", name)), { level: 9 }));
  }
  writeFileSync(join(folder, "stamp"), stamp());
}

const [command, folder = "dist"] = process.argv.slice(2);
if (command === "pack") {
  pack(folder);
} else if (!existsSync("dist/stamp") || readFileSync("dist/stamp", "utf8").trim() !== stamp().trim()) {
  process.stderr.write("webclient/dist was built from other sources: run `task web` and commit the result\n");
  process.exitCode = 1;
}
