//! Reads typed text into a [`Query`].
//!
//! Invariant: whatever is not an operator is text. Only an unreadable date or an outsize query is an error.

use std::ops::Range;

use super::{
    Clause, Filter, Literal, MAX_FILTERS, MAX_QUERY_CHARS, Phrase, Query, QueryError, Term,
    filter::{self, Reading},
};

/// Keyboards and word processors curl quotation marks.
pub(super) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

/// What stands between two spaces, quotations kept whole.
struct Piece<'a> {
    span: Range<usize>,
    negated: bool,
    name: Option<&'a str>,
    value: &'a str,
    quoted: bool,
}

fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let start = text.len() - rest.len();
        let negated = rest.starts_with('-');
        let body = rest.get(usize::from(negated)..).filter(|_| !rest.is_empty())?;
        let name_end = body.find(|c: char| !c.is_ascii_alphabetic() && c != '-');
        let name = name_end.filter(|end| body[*end..].starts_with(':')).map(|end| &body[..end]);
        let value = &body[name.map_or(0, |name| name.len() + 1)..];
        let quotation = value.strip_prefix(is_quote).and_then(|inside| inside.split_once(is_quote));
        let (value, after) =
            quotation.unwrap_or_else(|| value.split_at(value.find(char::is_whitespace).unwrap_or(value.len())));
        rest = after;
        Some(Piece { span: start..text.len() - rest.len(), negated, name, value, quoted: quotation.is_some() })
    })
}

/// Where the filters stand in `text`, for a search box to set them off.
pub fn filter_spans(text: &str) -> Vec<Range<usize>> {
    let is_filter = |piece: &Piece| {
        piece.name.is_some_and(|name| matches!(filter::read(name, piece.value), Ok(Reading::Filter(_))))
    };
    pieces(text).filter(is_filter).map(|piece| piece.span).collect()
}

/// `text` and `more` as one query that means both. A lone quotation mark or `OR` cannot reach across.
pub fn narrowed(text: &str, more: &str) -> String {
    // `#` means nothing to a word or a tag, and unlike no character at all cannot uncover a `-` or a filter.
    let closed = |piece: Piece| {
        let is_lone = !piece.quoted && piece.value.starts_with(is_quote);
        text[piece.span].replacen(is_quote, "#", usize::from(is_lone))
    };
    let is_term = |piece: &Piece| !matches!(literal(piece, &mut Vec::new()), Ok(None));
    let mut kept: Vec<String> = pieces(text).filter(is_term).map(closed).collect();
    if let Some(last) = kept.last_mut().filter(|last| *last == "OR") {
        *last = "or".into();
    }
    kept.push(more.to_owned());
    kept.join(" ").trim().to_owned()
}

pub(super) fn parse(text: &str) -> Result<Query, QueryError> {
    if text.chars().count() > MAX_QUERY_CHARS {
        return Err(QueryError::TooLong);
    }
    let mut query = Query::default();
    let mut terms = Vec::new();
    for piece in pieces(text) {
        if let Some(literal) = literal(&piece, &mut query.hints)? {
            // A pasted id may be a visitor's, a conversation's, or one that a message mentions.
            let id = text[piece.span.clone()].parse().ok().map(|id| Term::Filter(Filter::Id(id)));
            let either = std::iter::once(literal).chain(id.map(|term| Literal { negated: false, term }));
            terms.push((&text[piece.span] == "OR", either.collect()));
        }
    }
    let mut terms = terms.into_iter();
    while let Some((is_or, literals)) = terms.next() {
        // `OR` is a word unless it has a term on each side.
        if is_or
            && let Some(clause) = query.clauses.last_mut()
            && let Some((_, alternatives)) = terms.next()
        {
            clause.0.extend(alternatives);
        } else {
            query.clauses.push(Clause(literals));
        }
    }
    let has_filter = |clause: &&Clause| clause.0.iter().any(|literal| matches!(literal.term, Term::Filter(_)));
    if query.clauses.iter().filter(has_filter).map(|clause| clause.0.len()).sum::<usize>() > MAX_FILTERS {
        return Err(QueryError::TooManyFilters);
    }
    Ok(query)
}

fn literal(piece: &Piece, hints: &mut Vec<String>) -> Result<Option<Literal>, QueryError> {
    let literal = |term| Literal { negated: piece.negated, term };
    let mut phrases = Vec::new();
    if let Some(name) = piece.name {
        match filter::read(name, piece.value)? {
            Reading::Filter(filter) => return Ok(Some(literal(Term::Filter(filter)))),
            Reading::Mistyped(takes) => {
                hints.push(format!("“{name}:{}” was searched for as text. {name}: takes {takes}.", piece.value));
            }
            Reading::Text => {}
        }
        phrases = Phrase::words(name);
    }
    if piece.quoted {
        phrases.extend(Phrase::of(piece.value, false));
    } else {
        phrases.extend(Phrase::words(piece.value));
    }
    if phrases.is_empty() && !piece.value.chars().all(|c| c.is_ascii_punctuation() || c.is_whitespace()) {
        hints.push(format!("“{}” has no letter or digit, and was left out.", piece.value));
    }
    Ok((!phrases.is_empty()).then(|| literal(Term::Text(phrases))))
}
