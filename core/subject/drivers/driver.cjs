// Usage: driver.cjs FILE [--load-only]. The main part for permutationGame(arr) in that file.
'use strict';

const fs = require('fs');
const { createRequire } = require('module');
const { dirname } = require('path');
const { pathToFileURL } = require('url');
const { compileFunction } = require('vm');

/** @typedef {(arr: number[]) => string} Solution */

/**
 * Runs the file, and returns its function, exported or not.
 * @param {string} path
 * @returns {Promise<Solution | undefined>}
 */
async function load(path) {
    const source = fs.readFileSync(path, 'utf8').replace(/^\uFEFF/, '').replace(/^#!/, '//');
    const ending = '\n;return typeof permutationGame === "function" ? permutationGame : undefined;';
    const scope = {
        module, // so that the file finds itself to be the main module
        exports,
        require: createRequire(path),
        __filename: path,
        __dirname: dirname(path),
    };
    let run;
    try {
        run = compileFunction(source + ending, Object.keys(scope), { filename: path });
    } catch {
        // Its syntax has been checked, so it is an ECMAScript module.
        const exported = await import(pathToFileURL(path).href);
        return exported.permutationGame || exported.default;
    }
    return run(...Object.values(scope)) || module.exports.permutationGame;
}

/**
 * @param {string} path
 * @param {boolean} loadOnly
 */
async function main(path, loadOnly) {
    globalThis.fs = fs; // the template's import
    process.argv = [process.argv[0], path];
    const solution = await load(path);
    if (typeof solution !== 'function') throw new Error('found no function permutationGame');
    if (loadOnly) return;

    const numbers = fs.readFileSync(0, 'utf8').trim().split(/\s+/).map(Number).reverse();
    const answers = Array.from({ length: numbers.pop() }, () => {
        const entries = Array.from({ length: numbers.pop() }, () => numbers.pop());
        return `${solution(entries)}\n`;
    });
    fs.writeFileSync(process.env.OUTPUT_PATH || 1, answers.join(''));
}

main(process.argv[2], process.argv[3] === '--load-only');
