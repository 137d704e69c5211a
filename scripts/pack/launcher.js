#!/usr/bin/env node
// Runs the audit program from the package for this platform, as if it had been started itself.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { name, version, optionalDependencies } = require('../package.json');

function fail(message) {
  console.error(`audit: ${message}`);
  process.exit(2);
}

const isWindows = process.platform === 'win32';
const platform = `${process.platform}-${process.arch}`;
const owner = `${name}-${platform}`;
if (!(owner in optionalDependencies)) {
  fail(`${name} has no program for ${platform}; build audit from source with Go`);
}

let program;
try {
  program = require.resolve(`${owner}/${isWindows ? 'audit.exe' : 'audit'}`);
} catch {
  fail(`the package ${owner} is missing; install ${name} again without --omit=optional, or install ${owner}@${version} too`);
}

// A Windows console tells the program itself, and a signal from here would kill it before it has cleaned up.
const signals = isWindows ? ['SIGINT', 'SIGBREAK', 'SIGHUP'] : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
for (const signal of signals) {
  process.on(signal, () => isWindows || child.kill(signal));
}

const child = spawn(program, process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(`cannot start ${program}: ${error.message}`));
child.on('exit', (code, signal) => {
  // The shell's number stands in for a signal that Node ignores, such as SIGPIPE.
  process.exitCode = code ?? 128 + constants.signals[signal];
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
