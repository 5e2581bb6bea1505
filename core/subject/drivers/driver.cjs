// Usage: driver.cjs MODE FILE. Runs a file as CommonJS or as a module, whichever it is written in,
// whatever its name and the package.json above it say.
//
// "syntax" only checks it, and "program" runs it. "function" and "function-alone" call
// permutationGame(arr) for each case, exported or not, and differ as driver.py says.
'use strict';

const fs = require('fs');
const Module = require('module');
const { dirname } = require('path');
const { pathToFileURL } = require('url');
const { compileFunction } = require('vm');

/** @typedef {(arr: number[]) => string} Solution */

const NO_VERDICT_STATUS = 86;
const STRICT = /^(\s|\/\/.*|\/\*[^]*?\*\/)*['"]use strict['"]/;
// It goes in front of the file's first line, and so sees its names however the file ends.
const FINDER =
    'globalThis.permgameFind = () => typeof permutationGame === "function" && permutationGame;';

const [mode, path] = process.argv.slice(2);
const source = fs.readFileSync(path, 'utf8').replace(/^\uFEFF/, '').replace(/^#!/, '//');

/** @returns {Error | undefined} why the file is not CommonJS */
function commonJsMistake() {
    try {
        const names = ['exports', 'require', 'module', '__filename', '__dirname'];
        compileFunction(source, /\.mjs$/i.test(path) ? [] : names, { filename: path });
    } catch (mistake) {
        return mistake;
    }
}

function checkSyntax() {
    const mistake = commonJsMistake();
    if (!mistake) return;
    const { status, stderr } = require('child_process').spawnSync(
        process.execPath, ['--input-type=module', '--check'], { input: source, encoding: 'utf8' });
    if (status === 0) return;
    const words = /^\s*(import|export)\b/m.test(source) ? stderr : mistake.stack;
    console.error(words.replace('[stdin]', () => path).split('\n    at ')[0]);
    process.exitCode = 1;
}

/**
 * Runs the file with `prefix` in front, and returns what it exports.
 * @param {string} prefix
 */
async function load(prefix) {
    if (!commonJsMistake() && !/\.mjs$/i.test(path)) {
        const own = mode === 'function-alone' ? new Module(path) : module;
        Object.assign(own, { filename: path, paths: Module._nodeModulePaths(dirname(path)) });
        own._compile((prefix && STRICT.test(source) ? '"use strict";' : '') + prefix + source, path);
        return own.exports;
    }
    const url = pathToFileURL(path).href;
    // Node sets this to false in a module that we import.
    if (mode !== 'function-alone' && source.includes('import.meta'))
        prefix += "if ('main' in import.meta) import.meta.main = true;";
    if (Module.register && (prefix || !path.endsWith('.mjs'))) {
        const hook = `export const load = (url, context, next) => url === ${JSON.stringify(url)}
            ? { format: 'module', source: ${JSON.stringify(prefix + source)}, shortCircuit: true }
            : next(url, context);`;
        Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
    }
    return import(url);
}

/** @returns {Promise<Solution | undefined>} */
async function loadFunction() {
    globalThis.fs = fs; // the template's import
    let exported = {};
    try {
        exported = await load(FINDER);
    } catch (thrown) {
        // A main part that was passed over on request may fail for want of input.
        if (mode !== 'function-alone' || !globalThis.permgameFind) throw thrown;
    }
    const found = [globalThis.permgameFind?.(), exported?.permutationGame, exported?.default];
    return found.find((one) => typeof one === 'function');
}

/** @param {string} reason */
function giveUp(reason) {
    fs.writeSync(2, `\npermgame: ${reason}\n`);
    process.exit(NO_VERDICT_STATUS);
}

async function answer() {
    const alone = mode === 'function-alone';
    const hidden = alone ? fs.readFileSync(0, 'utf8') : '';
    const lastRead = fs.fstatSync(0).atimeMs;
    const { exit, env: { OUTPUT_PATH } } = process;
    Object.assign(process, { exit() {} }).env.OUTPUT_PATH = '/dev/null';
    const solution = await loadFunction();
    if (!alone) await new Promise((resolve) => process.once('beforeExit', resolve));
    process.exit = exit;
    if (!alone && fs.fstatSync(0).atimeMs !== lastRead)
        giveUp('it reads its input in a way that we do not know; give --entry program');
    if (!solution) giveUp('expected a function permutationGame, outside any class');
    const numbers = (hidden || fs.readFileSync(0, 'utf8')).trim().split(/\s+/).map(Number).reverse();
    const answers = Array.from({ length: numbers.pop() }, () => {
        const entries = Array.from({ length: numbers.pop() }, () => numbers.pop());
        return `${solution(entries)}\n`;
    });
    fs.writeFileSync(OUTPUT_PATH || 1, answers.join(''));
    process.exit(0);
}

process.argv = [process.argv[0], path];
if (mode === 'syntax') checkSyntax();
else if (mode === 'program') load('');
else answer();
