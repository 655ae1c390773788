//! Sorts the lines of a rule file into declarations and rules.

use rustc_hash::FxHashSet;
use textfile::{InputError, did_you_mean};

use super::Fault;
use super::tokens::{ARROWS, RESERVED, is_space};
use crate::limits::MAX_NAME_CHARS;
use crate::{Alphabet, Mode};

const KEYWORDS: [&str; 5] = ["mode", "buffer", "symbols", "features", "class"];

const MODES: &str = "`mode stream` shifts symbols in one at a time and fires rules until none \
    matches, as the paper's machine does; `mode cascade` runs each rule once, in file order, as \
    linguists' tools do";

pub(super) struct ClassLine<'a> {
    pub line: usize,
    pub name: &'a str,
    pub members: &'a str,
}

/// A file's declarations, and its rules still as text. Each comes with its line.
pub(super) struct Outline<'a> {
    pub mode: Mode,
    pub buffer: Option<usize>,
    pub features: Option<(usize, &'a str)>,
    pub symbols: Vec<(usize, String)>,
    pub classes: Vec<ClassLine<'a>>,
    pub rules: Vec<(usize, &'a str)>,
}

/// The file that the `features` line names.
pub(crate) fn table_name(text: &str) -> Option<String> {
    let mut declarations = content_lines(text).filter_map(|(_, text)| declaration(text));
    let (_, name) = declarations.find(|&(keyword, _)| keyword == "features")?;
    Some(unquoted(name).to_owned()).filter(|name| !name.is_empty())
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Result<Self, InputError> {
        let (mut mode, mut buffer, mut features) = (None, None, None);
        let (mut symbols, mut classes, mut rules) = (Vec::new(), Vec::new(), Vec::new());
        let mut declared = FxHashSet::default();
        for (line, text) in content_lines(text) {
            let fault = |cause| InputError::at(line, cause);
            let Some((keyword, rest)) = declaration(text) else {
                check_has_arrow(text).map_err(fault)?;
                rules.push((line, text));
                continue;
            };
            let mut subject = "";
            match keyword {
                "mode" => mode = Some(read_mode(rest).map_err(fault)?),
                "buffer" => buffer = Some((line, read_buffer(rest).map_err(fault)?)),
                "features" if rest.is_empty() => {
                    return Err(fault("`features` needs the name of a file".into()));
                }
                "features" => features = Some((line, unquoted(rest))),
                "symbols" => {
                    symbols.extend(declared_symbols(rest).into_iter().map(|name| (line, name)));
                    continue;
                }
                _ => {
                    let class = read_class(line, rest).map_err(fault)?;
                    subject = class.name;
                    classes.push(class);
                }
            }
            if !declared.insert((keyword, subject)) {
                let what = format!("{keyword} {subject}");
                return Err(fault(format!("`{}` is declared twice", what.trim_end())));
            }
        }
        let Some(&(first_rule, _)) = rules.first() else {
            return Err(InputError::whole(
                "there is no rule, such as `D -> B / _ E`",
            ));
        };
        let mode = mode.ok_or_else(|| {
            let cause =
                format!("a `mode` line is missing, and the two give different results: {MODES}");
            InputError::at(first_rule, cause)
        })?;
        if let (Mode::Cascade, Some((line, _))) = (mode, buffer) {
            let cause = "`buffer` belongs to `mode stream`; a cascade always sees the whole word";
            return Err(InputError::at(line, cause));
        }
        Ok(Self {
            mode,
            buffer: buffer.map(|(_, size)| size),
            features,
            symbols,
            classes,
            rules,
        })
    }
}

/// The lines that hold more than a comment, numbered, with neither comments nor outer spaces.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).filter_map(|(number, line)| {
        let mut end = 0;
        for (place, character, is_escaped) in characters(line) {
            if character == '%' && !is_escaped {
                break;
            }
            if is_escaped || !is_space(character) {
                end = place + character.len_utf8();
            }
        }
        (end > 0).then(|| (number, line[..end].trim_start_matches(is_space)))
    })
}

/// Each character with its place, and whether a backslash makes it literal.
fn characters(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let mut is_next_escaped = false;
    text.char_indices().map(move |(place, character)| {
        let is_escaped = is_next_escaped;
        is_next_escaped = character == '\\' && !is_escaped;
        (place, character, is_escaped)
    })
}

fn find_arrow(text: &str) -> Option<usize> {
    let mut plain = characters(text).filter(|&(_, _, is_escaped)| !is_escaped);
    plain.find_map(|(place, ..)| {
        ARROWS
            .iter()
            .any(|arrow| text[place..].starts_with(arrow))
            .then_some(place)
    })
}

/// The keyword and what follows it. A line with an arrow is a rule, whatever it begins with.
fn declaration(text: &str) -> Option<(&'static str, &str)> {
    let (word, rest) = text.split_once(is_space).unwrap_or((text, ""));
    let keyword = KEYWORDS
        .into_iter()
        .find(|keyword| keyword.eq_ignore_ascii_case(word))?;
    let is_class = keyword == "class" && rest.contains(" = ");
    (is_class || find_arrow(rest).is_none()).then(|| (keyword, rest.trim_start_matches(is_space)))
}

fn check_has_arrow(text: &str) -> Result<(), Fault> {
    if find_arrow(text).is_some() {
        return Ok(());
    }
    let word = text
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or("");
    let hint = match did_you_mean(word, KEYWORDS) {
        _ if text.starts_with(['#', ';', '!', '/']) => "; a comment begins with `%`".into(),
        hint => hint,
    };
    Err(format!(
        "this is neither a declaration nor a rule, which needs an arrow (`->`){hint}"
    ))
}

fn read_mode(text: &str) -> Result<Mode, Fault> {
    match text.to_lowercase().as_str() {
        "stream" => Ok(Mode::Stream),
        "cascade" => Ok(Mode::Cascade),
        _ => Err(format!("there is no mode `{text}`: {MODES}")),
    }
}

fn read_buffer(text: &str) -> Result<usize, Fault> {
    let size = text.parse().ok().filter(|&size| size > 0);
    size.ok_or_else(|| format!("`buffer` needs a whole number of symbols, 1 or more, not `{text}`"))
}

fn read_class(line: usize, text: &str) -> Result<ClassLine<'_>, Fault> {
    let (name, members) = text
        .split_once('=')
        .ok_or("write a class as `class V = a e i`")?;
    let name = name.trim_matches(is_space);
    let name = name.strip_prefix('@').unwrap_or(name);
    let is_unfit = |c: char| is_space(c) || RESERVED.contains(c) && !"_0".contains(c);
    if name.is_empty() || name.contains(is_unfit) || name.chars().count() > MAX_NAME_CHARS {
        return Err(format!(
            "a class's name is one word of at most {MAX_NAME_CHARS} characters, without brackets or commas"
        ));
    }
    Ok(ClassLine {
        line,
        name,
        members,
    })
}

fn declared_symbols(text: &str) -> Vec<String> {
    let mut names = vec![String::new()];
    for (_, character, is_escaped) in characters(text) {
        if !is_escaped && (is_space(character) || character == ',') {
            names.push(String::new());
        } else if let Some(name) = names.last_mut().filter(|_| is_escaped || character != '\\') {
            name.push(character);
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

fn unquoted(name: &str) -> &str {
    name.trim_matches('"')
}

/// A rule's line, divided at the colon after its name.
pub(super) struct RuleLine<'a> {
    pub line: usize,
    pub name: Option<&'a str>,
    pub text: &'a str,
}

impl<'a> RuleLine<'a> {
    /// Warnings about characters that other tools' notations reserve, and this one doesn't.
    pub fn borrowed_marks(&self) -> impl Iterator<Item = String> {
        let meanings = [
            ('$', "the word's edge is `#`"),
            ('|', "alternatives are `{a,b}`"),
            ('?', "any symbol is `*` and an optional part is `(a)`"),
        ];
        let is_bare =
            |mark| characters(self.text).any(|(_, c, is_escaped)| c == mark && !is_escaped);
        meanings.into_iter().filter(move |&(mark, _)| is_bare(mark)).map(|(mark, meaning)| {
            format!("`{mark}` is an ordinary symbol here, since {meaning}; write `\\{mark}` if you mean that")
        })
    }

    /// A colon that ends a declared symbol, as a length mark does, ends no name.
    pub fn of(line: usize, text: &'a str, alphabet: &Alphabet) -> Result<Self, InputError> {
        let head = &text[..find_arrow(text).unwrap_or(0)];
        let mut place = 0;
        let mut is_escaped = false;
        for piece in alphabet.split(head) {
            if piece == ":" && !is_escaped {
                let name = head[..place].trim_end_matches(is_space);
                let is_unfit = |c: char| "{}[]@*\\".contains(c);
                if name.is_empty()
                    || name.contains(is_unfit)
                    || head[place + 1..].chars().all(is_space)
                {
                    return Err(InputError::at(
                        line,
                        "a colon before the arrow ends the rule's name, and a target must follow \
                         it; write `\\:` for the symbol",
                    ));
                }
                let (name, text) = (Some(name), &text[place + 1..]);
                return Ok(Self { line, name, text });
            }
            is_escaped = piece == "\\" && !is_escaped;
            place += piece.len();
        }
        Ok(Self {
            line,
            name: None,
            text,
        })
    }
}
