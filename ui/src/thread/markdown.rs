//! A message's Markdown.
//!
//! Invariant: every tag comes from this file and all else is escaped. Raw HTML shows as text, no image is fetched,
//! and only http, https and mailto addresses become links.

use leptos::prelude::*;
use model::{Role, query::Highlighter};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TextMergeStream};

/// Deeper markup is shown flat, or a line of `>` would squeeze its text out of the bubble.
const DEEPEST: usize = 10;
const WEB: [&str; 2] = ["https://", "http://"];

#[component]
pub fn Markdown(#[prop(into)] text: String) -> impl IntoView {
    view! { <div class="markdown" dir="auto" inner_html=render(&text, &Highlighter::default(), None)></div> }
}

/// The HTML of `text`, with what `highlighter` finds in it marked.
pub(super) fn render(text: &str, highlighter: &Highlighter, role: Option<&Role>) -> String {
    let mut page = Page { html: String::new(), open: Vec::new(), highlighter, role };
    let parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    // Markdown hides a line such as "[Order]: 48213", which a visitor meant to be read.
    let mut hidden: Vec<_> = parser.reference_definitions().iter().map(|(_, link)| link.span.clone()).collect();
    hidden.sort_by_key(|span| span.start);
    TextMergeStream::new(parser).for_each(|event| page.add(event));
    for line in hidden.into_iter().filter_map(|span| text.get(span)) {
        [Event::Start(Tag::Paragraph), Event::Text(line.into())].into_iter().for_each(|event| page.add(event));
        page.close();
    }
    page.html
}

struct Page<'a> {
    html: String,
    /// What ends each element that is open.
    open: Vec<String>,
    highlighter: &'a Highlighter,
    role: Option<&'a Role>,
}

impl Page<'_> {
    fn add(&mut self, event: Event<'_>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(_) => self.close(),
            Event::Text(text) if !self.in_link() => self.text_with_links(&text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text),
            Event::Code(code) => {
                self.enter("code", "");
                self.text(&code);
                self.close();
            }
            Event::SoftBreak | Event::HardBreak => self.html.push_str("<br>"),
            Event::Rule => self.html.push_str("<hr>"),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => self.enter("p", ""),
            Tag::Heading { .. } => self.enter("p", " class=\"heading\""),
            Tag::BlockQuote(_) => self.enter("blockquote", ""),
            Tag::CodeBlock(kind) => {
                self.enter("pre", "");
                // More than a language's name after the fence is part of what was said.
                if let CodeBlockKind::Fenced(words) = kind
                    && words.contains(' ')
                {
                    self.text(&format!("{words}\n"));
                }
            }
            Tag::List(Some(start)) => self.enter("ol", &format!(" start=\"{start}\"")),
            Tag::List(None) => self.enter("ul", ""),
            Tag::Item => self.enter("li", ""),
            Tag::Table(_) => self.enter("table", ""),
            Tag::TableHead => self.enter("tr", " class=\"heading\""),
            Tag::TableRow => self.enter("tr", ""),
            Tag::TableCell => self.enter("td", ""),
            Tag::Emphasis => self.enter("em", ""),
            Tag::Strong => self.enter("b", ""),
            Tag::Strikethrough => self.enter("s", ""),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => self.link(&format!("mailto:{dest_url}")),
            Tag::Link { dest_url, .. } => self.link(&dest_url),
            Tag::Image { dest_url, .. } => {
                self.link(&dest_url);
                self.html.push_str("[Image] ");
            }
            _ => self.enter("span", ""),
        }
    }

    fn enter(&mut self, name: &str, attributes: &str) {
        if self.open.len() >= DEEPEST {
            return self.open.push(" ".into());
        }
        self.html.extend(["<", name, attributes, ">"]);
        self.open.push(format!("</{name}>"));
    }

    fn close(&mut self) {
        self.html.extend(self.open.pop());
    }

    fn in_link(&self) -> bool {
        self.open.iter().take(DEEPEST).any(|end| end == "</a>")
    }

    /// An address of any other kind is shown after its label, as text.
    fn link(&mut self, url: &str) {
        let begins = |scheme: &&str| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
        let url = escaped(url);
        if !self.in_link() && WEB.iter().chain(&["mailto:"]).any(begins) {
            self.enter("a", &format!(" href=\"{url}\" title=\"{url}\" rel=\"noreferrer\""));
        } else {
            self.open.push(format!(" ({url})"));
        }
    }

    fn text_with_links(&mut self, text: &str) {
        let mut at = 0;
        for (start, _) in text.match_indices("http") {
            if start >= at && WEB.iter().any(|scheme| text[start..].starts_with(scheme)) {
                let url = bare_address(&text[start..]);
                self.text(&text[at..start]);
                self.link(url);
                self.text(url);
                self.close();
                at = start + url.len();
            }
        }
        self.text(&text[at..]);
    }

    fn text(&mut self, text: &str) {
        for fragment in self.highlighter.fragments(text, self.role) {
            let (before, after) = if fragment.marked { ("<mark>", "</mark>") } else { ("", "") };
            self.html.extend([before, &escaped(&fragment.text), after]);
        }
    }
}

/// The address at the start of `text`, without the punctuation of the sentence around it.
fn bare_address(text: &str) -> &str {
    let ends = |c: char| c.is_whitespace() || "<>\"“”，。；！？（）、".contains(c);
    let word = text.split(ends).next().unwrap_or(text);
    let has_brackets = word.contains('(');
    word.trim_end_matches(|c| ".,;!?'’]".contains(c) || c == ')' && !has_brackets)
}

/// Without the direction overrides, with which `gnp.exe` reads as `exe.png`.
pub(super) fn one_way(text: &str) -> String {
    text.replace(|c| matches!(c, '\u{202A}'..='\u{202E}'), "")
}

fn escaped(text: &str) -> String {
    one_way(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
