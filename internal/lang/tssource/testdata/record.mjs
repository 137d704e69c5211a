// Rewrites the answers in resolution.txtar with those of Node and tsc.
//
//   node record.mjs FOLDER    where `npm install typescript@5` has run
//
// It unpacks and builds the projects, and maps what each tool resolves back to its source.
// Where one tool finds nothing the other counts, and where they differ the answer is "ambiguous".
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import os from 'node:os';
import path from 'node:path';

const ts = createRequire(path.resolve(process.argv[2], 'x.js'))('typescript');
const archive = new URL('resolution.txtar', import.meta.url);
const text = fs.readFileSync(archive, 'utf8');
const [head, ...parts] = text.split(/^-- (.+) --\n/m);
const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'resolution-')));
process.chdir(root);

const names = parts.filter((_, i) => i % 2 === 0);
names.forEach((name, i) => {
  fs.mkdirSync(path.dirname(name), { recursive: true });
  // The import shows which format the file is compiled to.
  fs.writeFileSync(name, parts[2 * i + 1] || (name.endsWith('.json') ? '{}' : /tsx?$/.test(name) ? 'import "os"' : ''));
});
for (const [, link, target] of head.matchAll(/^link (\S+) (\S+)/gm)) fs.symlinkSync(path.resolve(target), link);

const configOf = (name) => ts.getParsedCommandLineOfConfigFile(path.resolve(name), {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} });
const sourceOf = new Map();
const outputOf = new Map();
for (const name of names.filter((name) => name.endsWith('/tsconfig.json'))) {
  const { fileNames, options } = configOf(name);
  ts.createProgram(fileNames, { ...options, noLib: true, noResolve: true }).emit(undefined, (output, code, _bom, _error, [source]) => {
    ts.sys.writeFile(output, code);
    sourceOf.set(output, source.fileName);
    if (output.endsWith('js')) outputOf.set(source.fileName, output);
  });
}

function spell(file) {
  if (!file) return undefined;
  if (file.includes('/node_modules/') || !path.isAbsolute(file)) return 'none';
  return path.relative(root, sourceOf.get(file) ?? file);
}

function askNode(file, isRequire, specifier) {
  const probe = path.join(path.dirname(file), isRequire ? 'probe.cjs' : 'probe.mjs');
  fs.writeFileSync(probe, `console.log(${isRequire ? 'require' : 'import.meta'}.resolve(${JSON.stringify(specifier)}))`);
  try {
    const found = execFileSync(process.execPath, [probe], { encoding: 'utf8', stdio: 'pipe' }).trim().replace('file://', '');
    return isBuiltin(found) ? found : fs.realpathSync(found);
  } catch {
    return undefined;
  }
}

function answer(name, kind, specifier) {
  const file = path.resolve(name);
  const output = outputOf.get(file);
  if (!output) return spell(askNode(file, kind === 'require', specifier)) ?? 'none';
  const isRequire = kind === 'import' && fs.readFileSync(output, 'utf8').includes('require(');
  const node = spell(askNode(output, isRequire, specifier));
  // tsc finds Node's own modules among the ambient declarations, before any file.
  if (isBuiltin(specifier)) return node;
  const { options } = configOf(ts.findConfigFile(file, ts.sys.fileExists));
  const mode = options.module === ts.ModuleKind.CommonJS ? undefined : isRequire ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
  const tsc = spell(ts.resolveModuleName(specifier, file, options, ts.sys, undefined, undefined, mode).resolvedModule?.resolvedFileName);
  return node && tsc && node !== tsc ? 'ambiguous' : (node ?? tsc ?? 'none');
}

const answered = head.replace(/^(\S+) (import|require|dynamic) (\S+) =>.*/gm, (_, ...words) => `${words.slice(0, 3).join(' ')} => ${answer(...words)}`);
fs.writeFileSync(archive, answered + text.slice(head.length));
fs.rmSync(root, { recursive: true });
console.log(`recorded with Node ${process.versions.node} and TypeScript ${ts.version}`);
