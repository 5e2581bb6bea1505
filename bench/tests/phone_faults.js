// For phone_test.sh: lists the text in each frame that a reader could not see without swiping,
// or could not tell from its neighbour.
'use strict';

const SLACK = 1; // pixels, for rounding
const LEAST_GAP = 4;

/** The boxes that a text must lie within: the frame, its own block, and whatever clips it. */
function boundsOf(element, view) {
    const bounds = [{ left: 0, right: view.innerWidth }];
    let hasBlock = element.closest('svg') !== null;
    for (let outer = element; outer; outer = outer.parentElement) {
        const style = view.getComputedStyle(outer);
        const isOwnBlock = !hasBlock && style.display !== 'inline';
        if (isOwnBlock || style.overflowX !== 'visible') {
            bounds.push(outer.getBoundingClientRect());
        }
        hasBlock = hasBlock || isOwnBlock;
    }
    return bounds;
}

/** Whether the text of a table's cell touches that of the next cell on the same line. */
function runsTogether(cell) {
    const [own, next] = [cell, cell.nextElementSibling].map((element) => {
        const range = cell.ownerDocument.createRange();
        range.selectNodeContents(element);
        return range.getBoundingClientRect();
    });
    return own.width > 0 && next.width > 0 && next.top < own.bottom - SLACK &&
        next.left < own.right + LEAST_GAP;
}

function faultsOf(frame) {
    const page = frame.contentDocument;
    const faults = [];
    page.querySelectorAll('details').forEach((details) => { details.open = true; });
    if (page.documentElement.scrollWidth > frame.contentWindow.innerWidth) {
        faults.push('the page is wider than the screen');
    }
    [...page.querySelectorAll('td:not(:last-child), .row > :not(:last-child)')].filter(runsTogether)
        .forEach((cell) => faults.push(`"${cell.textContent}" touches the next value`));
    const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
    const range = page.createRange();
    while (walker.nextNode()) {
        const node = walker.currentNode;
        range.selectNodeContents(node);
        const box = (node.parentElement.closest('svg') ? node.parentElement : range).getBoundingClientRect();
        const sticksOut = (bound) => box.left < bound.left - SLACK || box.right > bound.right + SLACK;
        if (node.data.trim() && box.width > 0 &&
            boundsOf(node.parentElement, frame.contentWindow).some(sticksOut)) {
            faults.push(`"${node.data.trim().slice(0, 60)}" does not fit`);
        }
    }
    return faults.map((fault) => `${frame.getAttribute('src')}: ${fault}\n`);
}

window.addEventListener('load', () => {
    const frames = [...document.querySelectorAll('iframe')];
    document.getElementById('faults').textContent =
        `${frames.flatMap(faultsOf).join('')}checked ${frames.length}`;
});
