#include "report/page_parts.h"

static const char STYLE[] =
    ":root{color-scheme:light dark;--paper:#fff;--panel:#f3f5f8;--ink:#1b2430;--soft:#566272;"
    "--line:#dde2e9;--busy:#2563a8;--idle:#fbe3b8;--lost:#c62828;"
    "--c0:#2563a8;--c1:#d9640a;--c2:#11866f;--c3:#9a4bb0}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--paper:#14181e;--panel:#1e242d;"
    "--ink:#e6eaf0;--soft:#9ba7b7;--line:#303946;--busy:#5b9fe8;--idle:#4d3a1a;--lost:#ff7a70;"
    "--c0:#5b9fe8;--c1:#f59a4a;--c2:#3fc4a6;--c3:#cd8ce0}}\n"
    "body{max-width:960px;margin:0 auto;padding:28px 20px 48px;background:var(--paper);"
    "color:var(--ink);font:15px/1.5 system-ui,sans-serif;font-variant-numeric:tabular-nums;"
    "overflow-wrap:anywhere;print-color-adjust:exact}\n"
    "h1{margin:0;font-size:18px;font-weight:500;color:var(--soft)}\n"
    "h2{margin:32px 0 2px;font-size:18px}\n"
    "p{margin:0 0 8px;color:var(--soft)}\n"
    "#result{margin:0 0 16px;font-size:32px;line-height:1.25;font-weight:700;color:var(--ink)}\n"
    "#lost{margin-top:14px;padding:8px 14px;border-left:4px solid var(--lost);"
    "background:var(--panel);color:var(--ink)}\n"
    "dl{display:grid;gap:10px;margin:0;grid-template-columns:repeat(auto-fit,minmax(150px,1fr))}\n"
    "dt{font-size:13px;color:var(--soft)}dd{margin:0}\n"
    "#summary div{padding:10px 14px;border-radius:8px;background:var(--panel)}\n"
    "#summary dd{font-size:21px;font-weight:600}\n"
    "small{font-size:13px;font-weight:400;color:var(--soft)}\n"
    "#facts{margin-top:8px;grid-template-columns:repeat(auto-fill,minmax(180px,1fr))}\n"
    ".wide{overflow-x:auto}.chart{display:block;width:100%;min-width:640px}\n"
    "text{font-size:12px;fill:var(--soft)}.middle{text-anchor:middle}.end{text-anchor:end}\n"
    ".axis,.grid,.guide,.curve{fill:none}.axis{stroke:var(--soft)}.grid{stroke:var(--line)}\n"
    ".guide{stroke:var(--ink);stroke-dasharray:5 4}\n"
    ".busy,.rank,.host,.tasks{fill:var(--busy)}.idle{fill:var(--idle)}\n"
    ".lost{fill:var(--lost);color:var(--lost)}\n"
    ".curve{stroke:currentColor;stroke-width:2.5;stroke-linejoin:round}\n"
    ".point{fill:currentColor;stroke:var(--paper)}\n"
    ".c0{color:var(--c0)}.c1{color:var(--c1)}.c2{color:var(--c2)}.c3{color:var(--c3)}\n"
    ".key{display:inline-block;width:11px;height:11px;margin-right:5px;border-radius:2px;"
    "background:currentColor}\n"
    ".key.busy{color:var(--busy)}.key.idle{color:var(--idle)}.legend{margin-right:14px}\n"
    "table{width:100%;min-width:640px;border-collapse:collapse;font-size:14px}\n"
    "th,td{padding:4px 10px;border-bottom:1px solid var(--line);text-align:right;"
    "white-space:nowrap}\n"
    "th{font-weight:500;color:var(--soft)}.words{text-align:left;white-space:normal}\n"
    "#hosts td:last-child{width:260px}td svg{display:block;width:260px;height:12px}\n";

void page_begin(struct text *html, const struct page_heading *heading)
{
    text_puts(html, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                    "<title>");
    text_html(html, heading->title);
    text_printf(html, " - " PROGRAM "</title>\n<style>\n%s</style></head><body>\n<h1>", STYLE);
    text_html(html, heading->title);
    text_puts(html, "</h1>\n<p id=\"result\">");
    text_html(html, heading->result);
    text_puts(html, "</p>\n");
}

void page_end(struct text *html, const struct page_heading *heading)
{
    if (heading->fact_count) {
        text_puts(html, "<h2>Settings</h2>\n<dl id=\"facts\">\n");
        for (size_t i = 0; i < heading->fact_count; i++) {
            text_puts(html, "<div><dt>");
            text_html(html, heading->facts[i].name);
            text_puts(html, "</dt><dd>");
            text_html(html, heading->facts[i].value);
            text_puts(html, "</dd></div>\n");
        }
        text_puts(html, "</dl>\n");
    }
    text_puts(html, "</body></html>\n");
}

void page_data(struct text *html, const char *name, const char *value)
{
    text_printf(html, " data-%s=\"", name);
    text_html(html, value);
    text_puts(html, "\"");
}
