//! The code in the manual's pages: blocks, spans and table rows.

use std::{fs, mem::take, sync::LazyLock};

use e2e::repository;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Manual {
    pub blocks: Vec<Block>,
    /// Those in tables too.
    pub spans: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Block {
    pub language: String,
    pub text: String,
}

/// Each cell's heading, and the code spans in the cell.
#[derive(Debug)]
pub struct Row(Vec<(String, Vec<String>)>);

impl Row {
    pub fn under(&self, heading: &str) -> &[String] {
        self.0.iter().find(|(own, _)| own == heading).map_or(&[], |(_, spans)| spans)
    }
}

pub static MANUAL: LazyLock<Manual> = LazyLock::new(|| {
    let mut manual = Manual::default();
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in
        docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([repository().join("README.md")])
    {
        manual.read(&fs::read_to_string(page).unwrap());
    }
    manual.spans.sort();
    manual.spans.dedup();
    manual
});

impl Manual {
    fn read(&mut self, page: &str) {
        let (mut language, mut text, mut spans) = (String::new(), String::new(), Vec::new());
        let (mut headings, mut cells) = (Vec::<String>::new(), Vec::new());
        for event in Parser::new_ext(page, Options::ENABLE_TABLES) {
            match event {
                Event::Text(piece) => text += &piece,
                Event::Code(span) => {
                    text += &span;
                    spans.push(span.to_string());
                    self.spans.push(span.to_string());
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    if let CodeBlockKind::Fenced(named) = kind {
                        language = named.to_string();
                    }
                }
                Event::End(TagEnd::CodeBlock) => {
                    self.blocks.push(Block { language: take(&mut language), text: take(&mut text) });
                }
                Event::Start(Tag::TableCell) => (text, spans) = Default::default(),
                Event::End(TagEnd::TableCell) => cells.push((take(&mut text), take(&mut spans))),
                Event::End(TagEnd::TableHead) => headings = cells.drain(..).map(|(text, _)| text).collect(),
                Event::End(TagEnd::TableRow) => {
                    let spans = cells.drain(..).map(|(_, spans)| spans);
                    self.rows.push(Row(headings.iter().cloned().zip(spans).collect()));
                }
                _ => {}
            }
        }
    }

    pub fn blocks_in(&self, language: &str) -> Vec<&str> {
        let blocks = self.blocks.iter().filter(|block| block.language == language);
        blocks.map(|block| block.text.as_str()).collect()
    }

    /// The spans in every column that has this heading, of which there must be some.
    #[track_caller]
    pub fn column(&self, heading: &str) -> Vec<&str> {
        let spans: Vec<_> = self.rows.iter().flat_map(|row| row.under(heading)).map(String::as_str).collect();
        assert!(!spans.is_empty(), "no table has code under {heading:?} any more");
        spans
    }
}
