//! The rule notation: text to tokens to items to patterns, and patterns back to text.

mod cores;
mod expand;
mod items;
mod lines;
mod pairing;
mod print;
mod sequences;
mod tokens;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use textfile::InputError;
use unicode_normalization::UnicodeNormalization;

use crate::features::FeatureTable;
use crate::rules::{Parsed, Texts};
use crate::{Alphabet, Mode, Pattern, Rule};
use items::Scope;
pub(crate) use lines::table_name;
use lines::{Outline, RuleLine};
pub(crate) use print::{print_rule, print_sequence};
pub(crate) use tokens::is_space;
use tokens::tokenize;

/// Why a line is refused. The caller adds the line's number.
type Fault = String;

pub(crate) fn parse(texts: Texts) -> Result<Parsed, InputError> {
    let text: String = texts.rules.join("\n").nfc().collect();
    let outline = Outline::of(&text)?;
    let mut alphabet = Alphabet::new();
    let table = texts.features.as_ref().map(|lines| lines.join("\n"));
    let table = read_table(&outline, table.as_deref(), &mut alphabet)?;
    for (line, name) in &outline.symbols {
        alphabet
            .add(name)
            .map_err(|cause| InputError::at(*line, cause))?;
    }

    // Every line is tokenized first, since `*` stands for the whole alphabet.
    let class_names = outline
        .classes
        .iter()
        .map(|class| class.name)
        .zip(0..)
        .collect();
    let named = outline
        .rules
        .iter()
        .map(|&(line, text)| RuleLine::of(line, text, &alphabet));
    let rule_lines = named.collect::<Result<Vec<_>, _>>()?;
    let class_bodies = outline
        .classes
        .iter()
        .map(|class| (class.line, class.members));
    let bodies = class_bodies.chain(rule_lines.iter().map(|rule| (rule.line, rule.text)));
    let tokens = bodies.map(|(line, text)| {
        tokenize(text, &mut alphabet, &class_names).map_err(|cause| InputError::at(line, cause))
    });
    let tokens = tokens.collect::<Result<Vec<_>, _>>()?;
    let (class_tokens, rule_tokens) = tokens.split_at(outline.classes.len());

    let mut scope = Scope::new(&alphabet, &table);
    for (class, tokens) in outline.classes.iter().zip(class_tokens) {
        let declared = scope.declare_class(class.name, tokens);
        declared.map_err(|cause| InputError::at(class.line, cause))?;
    }
    let (mut patterns, mut warnings) = (Vec::new(), Vec::new());
    for (index, (rule, tokens)) in rule_lines.iter().zip(rule_tokens).enumerate() {
        let at_line = |cause| InputError::at(rule.line, cause);
        let sides = scope.rule(tokens).map_err(at_line)?;
        let made = expand::patterns(index, &sides, outline.mode, &mut scope).map_err(at_line)?;
        scope.notes.extend(rule.borrowed_marks());
        scope.notes.extend(remark(&made, outline.buffer));
        warnings.extend(scope.notes.drain(..).map(at_line));
        patterns.extend(made);
    }
    // The sort is stable, so the order of a set's members settles what is still tied.
    match outline.mode {
        Mode::Stream => patterns.sort_by_key(|p| {
            (
                Reverse(p.slots.len()),
                p.rule,
                Reverse(p.target.len()),
                p.target.start,
            )
        }),
        Mode::Cascade => patterns.sort_by_key(|p| (p.rule, Reverse(p.target.len()))),
    }
    Ok(Parsed {
        mode: outline.mode,
        buffer: outline.buffer,
        rules: name_rules(&rule_lines)?,
        set_names: scope.set_names,
        texts,
        alphabet,
        table,
        patterns,
        warnings,
    })
}

fn read_table(
    outline: &Outline<'_>,
    text: Option<&str>,
    alphabet: &mut Alphabet,
) -> Result<FeatureTable, InputError> {
    match (outline.features, text) {
        (None, None) => Ok(FeatureTable::default()),
        (Some((line, name)), None) => Err(InputError::at(
            line,
            format!("the feature table {name} was not supplied"),
        )),
        (named, Some(text)) => FeatureTable::parse(text, alphabet).map_err(|error| {
            let name = named.map_or("the feature table", |(_, name)| name);
            InputError {
                line: named.map(|(line, _)| line),
                cause: format!("in {name}, {error}"),
            }
        }),
    }
}

fn remark(patterns: &[Pattern], buffer: Option<usize>) -> Option<String> {
    let changing = patterns.iter().filter(|pattern| !pattern.change.is_empty());
    match (changing.map(|pattern| pattern.slots.len()).min(), buffer) {
        (None, _) => Some("this rule can never change anything".into()),
        (Some(width), Some(buffer)) if width > buffer => Some(format!(
            "this rule reads {width} symbols, but each shift leaves only {buffer} in the buffer"
        )),
        _ => None,
    }
}

fn name_rules(lines: &[RuleLine<'_>]) -> Result<Vec<Rule>, InputError> {
    let mut taken = FxHashMap::default();
    for rule in lines {
        if let Some(name) = rule.name
            && let Some(first) = taken.insert(name, rule.line)
        {
            let cause = format!("the name `{name}` is already that of the rule on line {first}");
            return Err(InputError::at(rule.line, cause));
        }
    }
    let rules = lines.iter().map(|rule| {
        let mut name = rule
            .name
            .map_or_else(|| format!("L{}", rule.line), str::to_owned);
        while rule.name.is_none() && taken.contains_key(name.as_str()) {
            name.push('\'');
        }
        Rule {
            name,
            line: rule.line,
            text: Vec::from_iter(rule.text.split(is_space).filter(|part| !part.is_empty()))
                .join(" "),
        }
    });
    Ok(rules.collect())
}
