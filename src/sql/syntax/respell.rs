//! Changes to a statement's text that let DataFusion's parser read it as it is meant.

use std::borrow::Cow;

use datafusion::sql::sqlparser::dialect::GenericDialect;
use datafusion::sql::sqlparser::keywords::RESERVED_FOR_TABLE_ALIAS;
use datafusion::sql::sqlparser::parser::Parser;
use datafusion::sql::sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan};

use super::Tokens;
use super::cursor::Cursor;
use crate::error::{Error, Result};

/// Stands in a `LATERAL VIEW` that names no columns.
pub(in crate::sql) const NO_COLUMNS: &str = "no columns named";
/// `t FOR VERSION AS OF x` becomes `t("FOR VERSION AS OF" => x)`, and likewise for a time.
pub(in crate::sql) const VERSION_AS_OF: &str = "FOR VERSION AS OF";
pub(in crate::sql) const TIME_AS_OF: &str = "FOR TIME AS OF";

/// Each travel parses what follows it, so this bounds the work.
const MAX_TRAVEL_TOKENS: usize = 256;

/// Text that takes the place of a span, which may be empty.
type Edit = (Span, String);

pub(in crate::sql) fn respell(text: &str) -> Result<Cow<'_, str>> {
    let tokens = Tokens::new(text)?;
    let mut edits = [view_columns(Cursor::new(&tokens)), time_travel(Cursor::new(&tokens))?].concat();
    if edits.is_empty() {
        return Ok(Cow::Borrowed(text));
    }
    edits.sort_by_key(|(span, _)| span.start);
    let (mut edits, mut respelt) = (edits.into_iter().peekable(), String::new());
    let (mut here, mut resume) = (Location::new(1, 1), Location::new(1, 1));
    for character in text.chars().chain(['\n']) {
        while let Some((span, new)) = edits.next_if(|(span, _)| span.start == here) {
            respelt.push_str(&new);
            resume = span.end;
        }
        respelt.extend((here >= resume).then_some(character));
        here =
            if character == '\n' { Location::new(here.line + 1, 1) } else { Location::new(here.line, here.column + 1) };
    }
    Ok(Cow::Owned(respelt))
}

fn insert(place: Location, text: String) -> Edit {
    (Span::new(place, place), text)
}

/// The parser takes a keyword such as `LIMIT` after a `LATERAL VIEW`'s alias for a column's name, unless one is given.
fn view_columns(mut cursor: Cursor<'_>) -> Vec<Edit> {
    let begins_clause = |token: &&TokenWithSpan| matches!(&token.token, Token::Word(word) if RESERVED_FOR_TABLE_ALIAS.contains(&word.keyword));
    let mut edits = Vec::new();
    while cursor.skip_past("LATERAL VIEW") {
        let mut view = cursor.clone();
        if view.skip_parentheses() && view.word("").is_ok() {
            let next = view.rest().first().filter(begins_clause);
            edits.extend(next.map(|next| insert(next.span.start, format!("AS \"{NO_COLUMNS}\" "))));
        }
    }
    edits
}

/// In the spellings of Doris, Spark and Trino.
fn time_travel(mut cursor: Cursor<'_>) -> Result<Vec<Edit>> {
    let kinds = [
        ("VERSION", VERSION_AS_OF),
        ("SYSTEM_VERSION", VERSION_AS_OF),
        ("TIME", TIME_AS_OF),
        ("TIMESTAMP", TIME_AS_OF),
        ("SYSTEM_TIME", TIME_AS_OF),
    ];
    let (all, mut edits) = (cursor.rest(), Vec::new());
    while cursor.skip_past("FOR") {
        let Some((_, clause)) = kinds.iter().find(|(word, _)| cursor.take(&format!("{word} AS OF"))) else { continue };
        let (after, value) = (all.len() - cursor.rest().len(), cursor.rest());
        let mut parser = Parser::new(&GenericDialect)
            .with_tokens_with_locations(value[..value.len().min(MAX_TRAVEL_TOKENS)].to_vec());
        parser.parse_expr().map_err(|_| Error::invalid(format!("syntax error: expected a value after {clause}")))?;
        edits.push((Span::new(all[after - 4].span.start, all[after - 1].span.end), format!("(\"{clause}\" =>")));
        edits.push(insert(parser.get_current_token().span.end, ")".to_owned()));
    }
    Ok(edits)
}
