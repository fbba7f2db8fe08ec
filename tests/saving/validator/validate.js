// Prints the errors that the Khronos validator finds in the .glb files of the working directory.
// Exits with 1 if there are any, and with 77 if the validator is not installed, which `./dev test` does.
'use strict';
const fs = require('fs');
const os = require('os');
const path = require('path');

const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
const installed = path.join(cache, 'marshlight', 'validator', 'node_modules', 'gltf-validator');
if (!fs.existsSync(installed)) process.exit(77);
const validator = require(installed);

async function main() {
  const names = fs.readdirSync('.').filter((name) => name.endsWith('.glb'));
  for (const name of names) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(name)), {maxIssues: 0});
    for (const issue of report.issues.messages.filter((each) => each.severity === 0).slice(0, 10)) {
      console.log(`${name}: ${issue.code} at ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
  console.log(`checked ${names.length}`);
}

main();
