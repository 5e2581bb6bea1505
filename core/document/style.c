/* The look of the page: light and dark, from a phone's width up. */
#include "document/block.h"

static const char *const parts[] = {
    /* Colours */
    ":root { color-scheme: light dark; --paper: #fff; --ink: #222; --faint: #666;\n"
    " --rule: #ddd; --panel: #f5f6f7; --band: #dde3e8; --bad: #b3261e; --good: #00704f;\n"
    " --unsure: #8a6100; --alice: #0072b2; --bob: #c25400; --some: #c5e0f2 }\n"
    "@media (prefers-color-scheme: dark) { :root { --paper: #16181b; --ink: #e3e5e8;\n"
    " --faint: #9ba1a8; --rule: #383c42; --panel: #22252a; --band: #394049; --bad: #ff8a80;\n"
    " --good: #5fd3a6; --unsure: #e8bd55; --alice: #62b8ee; --bob: #ff9d5c; --some: #25475e } }\n"
    ".bad { color: var(--bad) } .good { color: var(--good) } .unsure { color: var(--unsure) }\n"
    ".alice { color: var(--alice) } .bob { color: var(--bob) }\n",

    /* Text */
    "body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);\n"
    " max-width: 1200px; margin: 0 auto; padding: 0 16px 48px; overflow-wrap: break-word }\n"
    "h1 { font-size: 24px } h2 { font-size: 18px } h3, .part > summary h2 { font-size: 15px }\n"
    "h1 small { display: block; font-size: 14px } p { margin: 8px 0 }\n"
    "small, dt, figcaption, .label { font-weight: normal; color: var(--faint) }\n"
    "a { color: inherit; font-weight: bold }\n"
    "summary { cursor: pointer } details { margin: 16px 0 }\n"
    ".section { margin-top: 24px; padding-top: 16px; border-top: 2px solid var(--rule) }\n"
    "summary h2, summary h3 { display: inline }\n"
    ".section .section, .part .section { margin-left: 12px; border-top-width: 1px }\n"
    ".attention { padding: 0; list-style: none }\n"
    ".alert { margin: 8px 0; padding: 6px 12px; border-left: 4px solid; background: var(--panel) "
    "}\n"
    ".alert span, .alert a, .cases figcaption { color: var(--ink) }\n"
    ".label { margin-bottom: 0 } .command { -webkit-user-select: all; user-select: all }\n"
    "dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 0 1em } dd { margin: 0 "
    "}\n"
    "pre { margin: 8px 0; padding: 8px 12px; background: var(--panel); font-size: 13px;\n"
    " white-space: pre-wrap }\n",

    /* Tables */
    ".scroll { overflow-x: auto; max-width: 100% }\n"
    "table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 3px 7px; text-align: right; white-space: nowrap }\n"
    "tr { border-bottom: 1px solid var(--rule) }\n"
    "td.good, td.unsure, td.bad { font-weight: bold }\n"
    "tr:has(.unsure, .bad) { background: var(--panel) }\n"
    ".words { text-align: left; white-space: normal }\n",

    /* Bars, and who saw which sizes */
    ".bars { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: 6px 12px;\n"
    " align-items: center; max-width: 960px; margin: 16px 0; font-size: 14px }\n"
    ".bars > * { min-width: 0 } .bars > :nth-child(3n) { text-align: right }\n"
    ".track { position: relative; height: 20px; background: var(--panel) }\n"
    ".track i { position: absolute; top: 0; bottom: 0; min-width: 1px; background: currentColor }\n"
    ".track .band { color: var(--band) } .track .zero { color: #888 }\n"
    ".track .range { top: 8px; bottom: 8px }\n"
    ".track .point { top: 5px; bottom: 5px; padding: 0 5px; margin-left: -5px; min-width: 0;\n"
    " border-radius: 5px }\n"
    ".bars.coverage { grid-template-columns: fit-content(40%) auto auto; justify-content: start }\n"
    ".sizes { display: flex; flex-wrap: wrap; gap: 2px }\n"
    ".sizes i { width: 20px; font: 11px/20px system-ui, sans-serif; text-align: center }\n"
    ".all { background: var(--alice); color: var(--paper) } .some { background: var(--some) }\n"
    ".none { color: var(--faint); box-shadow: inset 0 0 0 1px var(--rule) }\n"
    "span.all, span.some, span.none { padding: 0 4px }\n",

    /* Drawings */
    "figure { margin: 0 } svg { max-width: 100%; height: auto }\n"
    ".full { flex-basis: 100%; min-width: 0 }\n"
    ".charts, .cases { display: flex; flex-wrap: wrap; gap: 8px 24px; margin: 16px 0 }\n"
    ".cases figure { font-size: 14px }\n"
    ".plot { flex: 1 1 340px; min-width: 0; max-width: 500px } .plot figcaption { font-size: 14px "
    "}\n"
    ".charts:has(.plot + .plot) { display: grid;\n"
    " grid-template-columns: repeat(auto-fill, minmax(min(340px, 100%), 1fr)) }\n"
    "@media (min-width: 1200px) { .part { display: flow-root }\n"
    " .charts + .scroll { width: max-content }\n"
    " .part > .charts:has(.plot:only-child):has(+ .scroll) { float: left; margin: 0 24px 0 0 } }\n"
    "svg text { fill: var(--ink) } svg .paper { fill: var(--paper) }\n"
    "svg .rule { stroke: var(--rule) } svg .panel { fill: var(--panel) }\n"
    "svg .mark { fill: none; stroke: currentColor; stroke-width: 2.5 }\n"
    ".plot g:only-of-type { fill: var(--alice) }\n"
    ".plot g:only-of-type polyline { stroke: var(--alice) }\n"
    "svg .dot { fill: var(--alice) }\n"
    "svg .spread { stroke: var(--some); stroke-width: 5 }\n"
    "svg .changed { stroke: var(--unsure); stroke-width: 1.5; stroke-dasharray: 4 3 }\n",

    /* On a phone, a row's name gets a line of its own, and its figures go below it. */
    "@media (max-width: 720px) {\n"
    " .plot svg { font-size: 13px }\n"
    " .wide, .wide tbody { display: block; width: 100% } .wide tr:first-child { display: none }\n"
    " .wide tr { display: flex; flex-wrap: wrap; gap: 0 14px; padding: 4px 0 }\n"
    " .wide td { padding: 0; text-align: left; white-space: normal; min-width: 0 }\n"
    " .wide td:empty { display: none } .wide td:first-child { font-weight: bold }\n"
    " .wide td::before { content: attr(data-heading) ' '; color: var(--faint) }\n"
    " .wide .words:first-child::before { content: none }\n"
    " .wide td:first-child { flex-basis: 100%; min-width: 0 }\n"
    " .wide td:not(.words):first-child:has(+ .words) { flex-basis: auto; font-weight: normal }\n"
    " .wide td:not(.words):first-child + .words { flex: 1 1 78% }\n"
    " .wide td:not(.words):first-child + .words::before { content: none }\n"
    " dl { display: block }\n"
    " .wide { font-size: 13px }\n"
    " .sizes { gap: 1px } .sizes i { width: 17px }\n"
    " .bars.named { grid-template-columns: 1fr auto; row-gap: 2px }\n"
    " .bars.named > :nth-child(3n + 1) { grid-column: 1 / 3; margin-top: 6px } }\n",
};

void add_page_style(text *out)
{
    text_add(out, "<style>\n");
    for (size_t i = 0; i < PG_COUNT(parts); i++)
        text_add(out, parts[i]);
    text_add(out, "</style>\n");
}
