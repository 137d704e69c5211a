// Asks the real packages for the answers in answers.txt, and for ../patterns.txt.
//
//   node record.mjs DIR
//
// DIR has one folder for 3.25.76 and each release of zod 4, named after it and made with
//
//   npm install --ignore-scripts zod@RELEASE zod-to-json-schema @modelcontextprotocol/sdk
//
// To add a snippet, add its line to answers.txt and run this again.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const releases = readdirSync(process.argv[2]).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
const loader = (release) => createRequire(resolve(process.argv[2], release, 'index.js'));

function library(release, entry) {
  const load = loader(release);
  delete globalThis.__zod_globalRegistry; // or the releases would share one
  const label = entry === 'zod' ? release : 'mini';
  return { label, load, z: load(entry) };
}
const libraries = releases.map((release) => library(release, 'zod'));
const mini = library('4.4.3', 'zod/mini');

async function served({ load }, key, schema) {
  const { McpServer } = load('@modelcontextprotocol/sdk/server/mcp.js');
  const [near, far] = load('@modelcontextprotocol/sdk/inMemory.js').InMemoryTransport.createLinkedPair();
  const server = new McpServer({ name: 'mixer', version: '1' });
  server.registerTool('mix', { [key]: schema }, () => ({ content: [] }));
  await server.connect(far);
  const reply = new Promise((done) => (near.onmessage = done));
  await near.send({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
  return (await reply).result.tools[0][key];
}

// Releases differ in the order of keys, which means nothing.
const sorted = (_, v) => (v && typeof v === 'object' && !Array.isArray(v) ? Object.fromEntries(Object.entries(v).sort(([a], [b]) => (a < b ? -1 : 1))) : v);
const stringify = (v) => JSON.stringify(v, sorted);

async function answer(lib, kind, code) {
  try {
    lib.z.globalRegistry?.clear?.();
    const { zodToJsonSchema } = lib.load('zod-to-json-schema');
    const made = new Function('z', 'zodToJsonSchema', `return ${code}`)(lib.z, zodToJsonSchema);
    if (kind === 'value') return stringify(made);
    const schema = await served(lib, kind === 'output' ? 'outputSchema' : 'inputSchema', kind === 'tool' ? made : { v: made });
    if (kind === 'tool') return stringify(schema);
    return stringify({ required: schema.required && true, v: schema.properties.v, definitions: schema.definitions });
  } catch {
    return undefined; // this release lacks the call, or cannot list the tool
  }
}

const lines = [];
const answers = new URL('answers.txt', import.meta.url);
for (const line of readFileSync(answers, 'utf8').trimEnd().split('\n').filter((l) => !l.startsWith('\t'))) {
  lines.push(line);
  const [, kind, code] = line.match(/^(input|output|mini|tool|value) (.*)/) ?? [];
  const labels = new Map();
  let previous;
  for (const lib of !kind ? [] : kind === 'mini' ? [mini] : libraries) {
    const text = await answer(lib, kind, code);
    if (text) {
      // A run of releases with one answer is written as its first and last.
      const runs = labels.get(text) ?? [];
      runs.push(text === previous ? runs.pop().replace(/(-.*)?$/, `-${lib.label}`) : lib.label);
      labels.set(text, runs);
    }
    previous = text;
  }
  if (kind && !labels.size) throw new Error(`no release answers: ${line}`);
  for (const [text, names] of labels) lines.push(`\t${names.join(' ')}\t${text}`);
}
writeFileSync(answers, lines.join('\n') + '\n');

const formats = `email uuid uuidv4 uuidv6 uuidv7 guid cuid cuid2 ulid nanoid xid ksuid emoji base64 base64url jwt ipv4 ipv6
  cidrv4 cidrv6 e164 hex hostname url httpUrl lowercase uppercase date time duration datetime datetime+offset datetime+local
  datetime+offset+local`.split(/\s+/);
const patterns = [];
for (const format of formats) {
  const [name, ...flags] = format.split('+');
  let last;
  for (const { label, z, load } of libraries) {
    const options = Object.fromEntries(flags.map((flag) => [flag, true]));
    const text = z.string();
    const schema = text[name]?.(options) ?? z[name]?.(options);
    if (!schema) continue;
    const { $schema, type, ...keywords } = label < '4' ? load('zod-to-json-schema').zodToJsonSchema(schema) : z.toJSONSchema(schema);
    const json = JSON.stringify(keywords);
    if (json !== last || label === '4.0.0') patterns.push(`${format}\t${label}\t${json}`);
    last = json;
  }
}
writeFileSync(new URL('../patterns.txt', import.meta.url), patterns.join('\n') + '\n');
