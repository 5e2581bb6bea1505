// For phone_test.sh: lists the text in each frame that a reader could not see without swiping.
'use strict';

const SLACK = 1; // pixels, for rounding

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

function faultsOf(frame) {
    const page = frame.contentDocument;
    const faults = [];
    page.querySelectorAll('details').forEach((details) => { details.open = true; });
    if (page.documentElement.scrollWidth > frame.contentWindow.innerWidth) {
        faults.push('the page is wider than the screen');
    }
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
