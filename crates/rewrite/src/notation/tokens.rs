//! Divides the text of a rule or a class into tokens.

use rustc_hash::FxHashMap;
use textfile::did_you_mean;
use unicode_segmentation::UnicodeSegmentation;

use super::Fault;
use crate::limits::MAX_NAME_CHARS;
use crate::{Alphabet, Symbol};

pub(super) const ARROWS: [&str; 4] = ["->", "=>", "→", ">"];

/// Characters that stand for themselves only after a backslash.
pub(super) const RESERVED: &str = "{}()[],/_*#0∅@%>→\\";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Symbol(Symbol),
    /// The class's place among the declarations, and its name.
    Class(usize, &'a str),
    /// What stands between `[` and `]`.
    Bundle(&'a str),
    /// What stands between `[^` and `]`.
    AllBut(Vec<Token<'a>>),
    Arrow,
    Space,
    /// One of `{}(),/_*#0`.
    Mark(char),
}

/// Spaces of every width, and the invisible ones that come with pasted text.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\u{2060}')
}

/// The tokens of `text`. New symbols are added to `alphabet`.
pub(super) fn tokenize<'a>(
    text: &'a str,
    alphabet: &mut Alphabet,
    classes: &FxHashMap<&str, usize>,
) -> Result<Vec<Token<'a>>, Fault> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some((first, piece)) = rest.chars().next().zip(alphabet.first_piece(rest)) {
        let after = &rest[first.len_utf8()..];
        let is_declared = piece.graphemes(true).nth(1).is_some();
        let arrow = ARROWS.iter().find_map(|arrow| rest.strip_prefix(arrow));
        let token;
        (token, rest) = match (first, arrow) {
            _ if is_space(first) => (Token::Space, after),
            ('\\', _) => {
                let piece = alphabet
                    .first_piece(after)
                    .ok_or("a backslash needs a symbol after it")?;
                (Token::Symbol(alphabet.add(piece)?), &after[piece.len()..])
            }
            (_, Some(after)) if !is_declared => (Token::Arrow, after),
            _ if is_declared || !RESERVED.contains(first) => {
                (Token::Symbol(alphabet.add(piece)?), &rest[piece.len()..])
            }
            ('@', _) => class(after, classes)?,
            ('[', _) => bracketed(after, alphabet, classes)?,
            (']', _) => return Err("this `]` has no `[` before it".into()),
            ('0', _) if touches_digit(&text[..text.len() - rest.len()], after, &tokens) => {
                return Err("`0` means nothing; write `\\0` for the digit".into());
            }
            ('∅', _) => (Token::Mark('0'), after),
            _ => (Token::Mark(first), after),
        };
        tokens.push(token);
    }
    Ok(tokens)
}

/// Whether a `0` looks like part of a number.
fn touches_digit(before: &str, after: &str, tokens: &[Token<'_>]) -> bool {
    let is_digit = |character: char| matches!(character, '1'..='9');
    before.ends_with(is_digit) && matches!(tokens.last(), Some(Token::Symbol(_)))
        || after.starts_with(is_digit)
}

/// The longest declared name that `text` begins with.
fn class<'a>(
    text: &'a str,
    classes: &FxHashMap<&str, usize>,
) -> Result<(Token<'a>, &'a str), Fault> {
    let ends = text
        .char_indices()
        .take(MAX_NAME_CHARS)
        .map(|(start, c)| start + c.len_utf8());
    let declared = ends.filter_map(|end| Some((*classes.get(&text[..end])?, end)));
    match declared.last() {
        Some((index, end)) => Ok((Token::Class(index, &text[..end]), &text[end..])),
        None => {
            let name = text
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .unwrap_or("");
            let mut known = Vec::from_iter(classes.keys().copied());
            known.sort_by_key(|name| classes[name]);
            let hint = match did_you_mean(name, known) {
                hint if hint.is_empty() => format!("; declare it with `class {name} = …`"),
                hint => hint,
            };
            Err(format!("the class `@{name}` is not declared{hint}"))
        }
    }
}

fn bracketed<'a>(
    text: &'a str,
    alphabet: &mut Alphabet,
    classes: &FxHashMap<&str, usize>,
) -> Result<(Token<'a>, &'a str), Fault> {
    let mut brackets = text.match_indices(['[', ']']);
    let end = match brackets.find(|&(place, _)| !ends_in_escape(&text[..place])) {
        Some((end, "]")) => end,
        _ => return Err("a `[` is not closed".into()),
    };
    let token = match text[..end].strip_prefix('^') {
        Some(excluded) => Token::AllBut(tokenize(excluded, alphabet, classes)?),
        None => Token::Bundle(&text[..end]),
    };
    Ok((token, &text[end + 1..]))
}

fn ends_in_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}
