//! Changes to a statement's text that let DataFusion's parser read it as it is meant.

use std::borrow::Cow;

use datafusion::sql::sqlparser::keywords::RESERVED_FOR_TABLE_ALIAS;
use datafusion::sql::sqlparser::tokenizer::{Location, Token, TokenWithSpan};

use super::Tokens;
use super::cursor::Cursor;
use crate::error::Result;

/// Stands in a `LATERAL VIEW` that names no columns.
pub(in crate::sql) const NO_COLUMNS: &str = "no columns named";

/// The parser takes a keyword such as `LIMIT` after a `LATERAL VIEW`'s alias for a column's name, unless one is given.
pub(in crate::sql) fn respell(text: &str) -> Result<Cow<'_, str>> {
    let tokens = Tokens::new(text)?;
    let mut cursor = Cursor::new(&tokens);
    let mut places = Vec::new();
    while cursor.skip_past("LATERAL VIEW") {
        let mut view = cursor.clone();
        if view.skip_parentheses() && view.word("").is_ok() {
            places.extend(view.rest().first().filter(|next| begins_clause(next)).map(|next| next.span.start));
        }
    }
    if places.is_empty() {
        return Ok(Cow::Borrowed(text));
    }
    let (mut respelt, mut here) = (String::new(), Location::new(1, 1));
    places.sort();
    for character in text.chars() {
        if places.binary_search(&here).is_ok() {
            respelt.extend(["AS \"", NO_COLUMNS, "\" "]);
        }
        respelt.push(character);
        here =
            if character == '\n' { Location::new(here.line + 1, 1) } else { Location::new(here.line, here.column + 1) };
    }
    Ok(Cow::Owned(respelt))
}

fn begins_clause(token: &TokenWithSpan) -> bool {
    matches!(&token.token, Token::Word(word) if RESERVED_FOR_TABLE_ALIAS.contains(&word.keyword))
}
