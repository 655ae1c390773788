//! Splits a theory's text into tokens.

use std::borrow::Cow;

use textfile::InputError;
use winnow::combinator::{alt, dispatch, empty, fail, opt, peek, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, rest, take_till, take_until, take_while};

use super::{Comparison, MAX_CONDITIONS};

/// More than any theory within [`MAX_CONDITIONS`] needs, unless its value sets are huge.
const MAX_TOKENS: usize = 10 * MAX_CONDITIONS;

type Lexed<T> = Result<T, EmptyError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Quoted,
    If,
    IfByDefinition,
    Not,
    Equal,
    Unequal,
    Compare(Comparison),
    Open,
    Close,
    OpenSet,
    CloseSet,
    Comma,
    Semicolon,
    Stop,
    /// The rest of the text, from where no token fits. The parser may meet an earlier fault first.
    Unreadable,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: usize,
}

impl<'a> Token<'a> {
    /// The name or value that this token spells, if it is one.
    pub fn name(&self) -> Option<Cow<'a, str>> {
        match self.kind {
            Kind::Word => Some(self.text.into()),
            Kind::Quoted => {
                let mut inner = self.text.chars();
                let quote = inner.next().and(inner.next_back())?.to_string();
                Some(inner.as_str().replace(&quote.repeat(2), &quote).into())
            }
            _ => None,
        }
    }

    /// Whether this is `keyword`, unquoted.
    pub fn is(&self, keyword: &str) -> bool {
        self.kind == Kind::Word && self.text.eq_ignore_ascii_case(keyword)
    }
}

/// The tokens of `text`, the last of which is [`Kind::End`].
pub(super) fn tokens(mut text: &str) -> Result<Vec<Token<'_>>, InputError> {
    let breaks = |passed: &str| passed.bytes().filter(|&byte| byte == b'\n').count();
    let mut tokens = Vec::new();
    let mut line = 1;
    loop {
        let last_line = line;
        line += breaks(blank.take().parse_next(&mut text).unwrap_or_default());
        if text.is_empty() {
            let (kind, line) = (Kind::End, last_line);
            tokens.push(Token { kind, text, line });
            return Ok(tokens);
        }
        if tokens.len() == MAX_TOKENS {
            let cause = format!("a theory may have at most {MAX_TOKENS} words and signs");
            return Err(InputError::at(line, cause));
        }
        let mut next = alt((kind, rest.value(Kind::Unreadable))).with_taken();
        let (kind, text) = next.parse_next(&mut text).unwrap_or((Kind::Unreadable, ""));
        tokens.push(Token { kind, text, line });
        line += breaks(text);
    }
}

/// Whether `text` reads as one name without quotes.
pub(super) fn is_word(text: &str) -> bool {
    word.parse(text).is_ok()
}

/// Why no token fits at the start of `rest`.
pub(super) fn why_unreadable(rest: &str) -> String {
    match rest.chars().next().unwrap_or_default() {
        _ if rest.starts_with("/*") => "this comment has no closing `*/`".into(),
        '\'' | '"' | '‘' | '“' => "this quotation is never closed".into(),
        '#' => "`#` has no meaning here; a comment begins with `%`".into(),
        '[' => "`[` has no meaning here; a set of values is written `{a,b}`".into(),
        ':' => "`:` has no meaning here; did you mean `:-`?".into(),
        '&' => "`&` has no meaning here; conditions are joined by `,`".into(),
        '|' => "`|` has no meaning here; \"or\" is `;`, or a second clause".into(),
        '!' | '~' | '¬' => "negation is written `not(name)` or `\\+ name`".into(),
        other => format!(
            "`{}` has no meaning here; put a name that contains it in single quotes",
            other.escape_debug()
        ),
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric()
        || matches!(c, '_' | '-' | '+' | '?' | '$' | '@')
        || !(c.is_ascii() || is_space(c) || c.is_control() || "‘’“”≤≥≠←¬".contains(c))
}

fn blank(input: &mut &str) -> Lexed<()> {
    let spaces = take_while(1.., is_space).void();
    let line_comment = ('%', take_till(0.., ['\n', '\r'])).void();
    let block_comment = ("/*", take_until(0.., "*/"), "*/").void();
    repeat(0.., alt((spaces, line_comment, block_comment))).parse_next(input)
}

/// A full stop or a slash is part of a word only before a letter: `petal.length`, `1.5`, `n/a`.
fn word(input: &mut &str) -> Lexed<()> {
    let fraction = opt(('.', peek(one_of('0'..='9'))));
    let more = repeat::<_, _, (), _, _>(0.., (one_of(['.', '/']), take_while(1.., is_letter)));
    (fraction, take_while(1.., is_letter), more)
        .void()
        .parse_next(input)
}

/// Text in quotes, within which the closing quote is written twice.
fn quoted(input: &mut &str) -> Lexed<()> {
    let open = one_of(['\'', '"', '‘', '“']).parse_next(input)?;
    let close = match open {
        '‘' => '’',
        '“' => '”',
        straight => straight,
    };
    let piece = alt((take_till(1.., close).void(), (close, close).void()));
    terminated(repeat(0.., piece), close).parse_next(input)
}

fn kind(input: &mut &str) -> Lexed<Kind> {
    alt((word.value(Kind::Word), quoted.value(Kind::Quoted), sign)).parse_next(input)
}

fn sign(input: &mut &str) -> Lexed<Kind> {
    use Comparison::{AtLeast, AtMost, Greater, Less};
    dispatch! { any;
        '(' => empty.value(Kind::Open),
        ')' => empty.value(Kind::Close),
        '{' => empty.value(Kind::OpenSet),
        '}' => empty.value(Kind::CloseSet),
        ',' => empty.value(Kind::Comma),
        ';' => empty.value(Kind::Semicolon),
        '.' => empty.value(Kind::Stop),
        '←' => empty.value(Kind::If),
        '≠' => empty.value(Kind::Unequal),
        '≤' => empty.value(Kind::Compare(AtMost)),
        '≥' => empty.value(Kind::Compare(AtLeast)),
        ':' => alt(('-'.value(Kind::If), ":-".value(Kind::IfByDefinition))),
        '\\' => alt(('+'.value(Kind::Not), ('=', opt('=')).value(Kind::Unequal))),
        '!' => '='.value(Kind::Unequal),
        '=' => alt(('<'.value(Kind::Compare(AtMost)), opt('=').value(Kind::Equal))),
        '>' => alt(('='.value(Kind::Compare(AtLeast)), empty.value(Kind::Compare(Greater)))),
        '<' => alt((
            '='.value(Kind::Compare(AtMost)),
            '-'.value(Kind::If),
            empty.value(Kind::Compare(Less)),
        )),
        _ => fail,
    }
    .parse_next(input)
}
