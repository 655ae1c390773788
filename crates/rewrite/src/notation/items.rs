//! Builds the parts of a rule from its tokens.

use std::rc::Rc;

use unicode_normalization::char::is_combining_mark;

use super::Fault;
use super::sequences::{Budget, Sequence, merged};
use super::tokens::Token;
use crate::features::{Bundle, FeatureTable};
use crate::limits::MAX_NESTING;
use crate::{Alphabet, Symbol, SymbolSet};

/// A set or a class.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Choice {
    /// As written, for pairing.
    pub members: Vec<Sequence>,
    /// As few sequences as match the same.
    merged: Vec<Sequence>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Item {
    Nothing,
    Edge,
    Symbol(Symbol),
    /// `*` or `[^…]`, with what it matches.
    Any(SymbolSet),
    /// With the symbols that have it.
    Bundle(Bundle, SymbolSet),
    Choice(Rc<Choice>),
    Optional(Vec<Item>),
}

/// `target -> result / left _ right`.
pub(super) struct Sides {
    pub target: Vec<Item>,
    pub result: Vec<Item>,
    pub left: Vec<Item>,
    pub right: Vec<Item>,
}

/// What the lines read so far have declared and used up.
pub(super) struct Scope<'a> {
    pub alphabet: &'a Alphabet,
    pub table: &'a FeatureTable,
    pub wildcard: SymbolSet,
    pub budget: Budget,
    pub set_names: Vec<(SymbolSet, String)>,
    /// Warnings about the current line.
    pub notes: Vec<String>,
    classes: Vec<Rc<Choice>>,
}

type Tokens<'t, 'a> = &'t [Token<'a>];

impl<'a> Scope<'a> {
    pub fn new(alphabet: &'a Alphabet, table: &'a FeatureTable) -> Self {
        Self {
            alphabet,
            table,
            wildcard: alphabet.wildcard(),
            budget: Budget::new(),
            set_names: Vec::new(),
            notes: Vec::new(),
            classes: Vec::new(),
        }
    }

    /// Spaces or commas separate a class's members.
    pub fn declare_class(&mut self, name: &str, mut tokens: Tokens<'_, '_>) -> Result<(), Fault> {
        let mut members = Vec::new();
        while let [first, rest @ ..] = tokens {
            if matches!(first, Token::Space | Token::Mark(',')) {
                tokens = rest;
                continue;
            }
            let mut items = vec![self.item(&mut tokens, 0)?];
            while !matches!(tokens.first(), None | Some(Token::Space | Token::Mark(','))) {
                items.push(self.item(&mut tokens, 0)?);
            }
            self.add_members(&items, &mut members)?;
        }
        if members.is_empty() {
            return Err(format!("the class `{name}` has no members"));
        }
        let class = choice(members);
        if let [only] = &class.merged[..]
            && let [set] = &only[..]
        {
            self.set_names.push((set.clone(), format!("@{name}")));
        }
        self.classes.push(class);
        self.notes.clear();
        Ok(())
    }

    pub fn rule(&mut self, mut tokens: Tokens<'_, '_>) -> Result<Sides, Fault> {
        let tokens = &mut tokens;
        let target = self.items(tokens, 0)?;
        expect(tokens, &Token::Arrow)?;
        let result = self.items(tokens, 0)?;
        let (mut left, mut right) = (Vec::new(), Vec::new());
        if !tokens.is_empty() {
            expect(tokens, &Token::Mark('/'))?;
            left = self.items(tokens, 0)?;
            expect(tokens, &Token::Mark('_'))?;
            right = self.items(tokens, 0)?;
        }
        if let Some(token) = tokens.first() {
            return Err(misplaced(token));
        }
        if target.is_empty() || result.is_empty() {
            return Err("each side of the arrow needs something; write `0` for nothing".into());
        }
        self.notes.dedup();
        Ok(Sides {
            target,
            result,
            left,
            right,
        })
    }

    /// The items up to the next token that can't begin one.
    fn items(&mut self, tokens: &mut Tokens<'_, '_>, depth: usize) -> Result<Vec<Item>, Fault> {
        if depth > MAX_NESTING {
            return Err(format!("brackets may nest at most {MAX_NESTING} deep"));
        }
        let mut items = Vec::new();
        loop {
            match *tokens {
                [Token::Space, rest @ ..] => *tokens = rest,
                [] | [Token::Arrow | Token::Mark('}' | ')' | ',' | '/' | '_'), ..] => {
                    return Ok(items);
                }
                _ => items.push(self.item(tokens, depth)?),
            }
        }
    }

    fn item(&mut self, tokens: &mut Tokens<'_, '_>, depth: usize) -> Result<Item, Fault> {
        let token = tokens.split_off_first().ok_or("the line ends too soon")?;
        Ok(match token {
            Token::Symbol(symbol) => self.symbol(*symbol),
            Token::Mark('0') => Item::Nothing,
            Token::Mark('#') => Item::Edge,
            Token::Mark('*') => Item::Any(self.wildcard.clone()),
            Token::AllBut(excluded) => Item::Any(self.all_but(excluded, depth)?),
            Token::Class(index, name) => {
                let class = self.classes.get(*index);
                let late = || format!("a class can use only those above it, and `@{name}` isn't");
                Item::Choice(class.ok_or_else(late)?.clone())
            }
            Token::Bundle(text) => {
                let bundle = self.table.bundle(text)?;
                let set = self.table.having(&bundle);
                self.set_names.push((set.clone(), format!("[{text}]")));
                Item::Bundle(bundle, set)
            }
            Token::Mark('(') => {
                let items = self.items(tokens, depth + 1)?;
                expect(tokens, &Token::Mark(')'))?;
                Item::Optional(items)
            }
            Token::Mark('{') => Item::Choice(self.set(tokens, depth + 1)?),
            _ => return Err(misplaced(token)),
        })
    }

    fn symbol(&mut self, symbol: Symbol) -> Item {
        let name = self.alphabet.name(symbol);
        if name.starts_with(is_combining_mark) {
            self.notes.push(format!(
                "the mark `◌{name}` is a symbol of its own here, but in a word it belongs to its \
                 letter, so rules for the one don't match the other; write whole letters, as in \
                 {{a,e}} -> {{ã,ẽ}}"
            ));
        }
        Item::Symbol(symbol)
    }

    fn set(&mut self, tokens: &mut Tokens<'_, '_>, depth: usize) -> Result<Rc<Choice>, Fault> {
        let mut members = Vec::new();
        loop {
            let items = self.items(tokens, depth)?;
            if items.is_empty() && matches!(tokens.first(), Some(Token::Mark(',' | '}'))) {
                return Err("a member of this set is empty; write `0` for nothing".into());
            }
            self.add_members(&items, &mut members)?;
            if tokens.first() != Some(&Token::Mark(',')) {
                expect(tokens, &Token::Mark('}'))?;
                return Ok(choice(members));
            }
            *tokens = &tokens[1..];
        }
    }

    /// A class or a bundle within a set gives it all its members.
    fn add_members(&mut self, items: &[Item], members: &mut Vec<Sequence>) -> Result<(), Fault> {
        let new = match items {
            [Item::Choice(inner)] => inner.members.clone(),
            [Item::Bundle(_, set)] => set.iter().map(|symbol| vec![symbol.into()]).collect(),
            _ => self.sequences(items)?,
        };
        self.budget
            .spend(new.iter().map(|member| member.len().max(1)).sum())?;
        members.extend(new);
        Ok(())
    }

    fn all_but(&mut self, tokens: Tokens<'_, '_>, depth: usize) -> Result<SymbolSet, Fault> {
        let mut set = self.wildcard.clone();
        for mut part in tokens.split(|token| *token == Token::Mark(',')) {
            for item in self.items(&mut part, depth + 1)? {
                for member in self.sequences(&[item])? {
                    let [excluded] = &member[..] else {
                        return Err("`[^…]` can leave out only single symbols".into());
                    };
                    set = set.difference(excluded);
                }
            }
            if let Some(token) = part.first() {
                return Err(misplaced(token));
            }
        }
        if set.is_empty() {
            return Err("this `[^…]` leaves out every symbol".into());
        }
        Ok(set)
    }

    /// The ways for `items` to match. `#` stands for both edges until its place is known.
    pub fn sequences(&mut self, items: &[Item]) -> Result<Vec<Sequence>, Fault> {
        let mut all = vec![Sequence::new()];
        for item in items {
            let own;
            let tails = match item {
                Item::Nothing => continue,
                Item::Edge => &[vec![[Symbol::START, Symbol::END].into_iter().collect()]],
                Item::Symbol(symbol) => &[vec![(*symbol).into()]],
                Item::Any(set) | Item::Bundle(_, set) => &[vec![set.clone()]],
                Item::Choice(choice) => &choice.merged[..],
                Item::Optional(inner) => {
                    own = [self.sequences(inner)?, vec![Sequence::new()]].concat();
                    &own
                }
            };
            all = self.budget.product(all, tails)?;
            if matches!(item, Item::Optional(_)) {
                // `(@C)(@C)(@C)` has four lengths, not eight ways.
                all = merged(&all);
            }
        }
        Ok(all)
    }
}

fn choice(members: Vec<Sequence>) -> Rc<Choice> {
    let merged = merged(&members);
    Rc::new(Choice { members, merged })
}

fn expect(tokens: &mut Tokens<'_, '_>, wanted: &Token<'_>) -> Result<(), Fault> {
    match (tokens.split_off_first(), wanted) {
        (Some(found), _) if found == wanted => Ok(()),
        (Some(Token::Mark(',')), Token::Mark(')')) => {
            Err("`(…)` is an optional part; write alternatives as `{a,b}`".into())
        }
        (_, Token::Mark(')')) => Err("a `(` is not closed".into()),
        (_, Token::Mark('}')) => Err("a `{` is not closed".into()),
        (Some(found), _) => Err(misplaced(found)),
        (None, Token::Arrow) => Err("a rule needs an arrow (`->`)".into()),
        (None, _) => Err("the context needs a `_` to mark the target's place".into()),
    }
}

fn misplaced(token: &Token<'_>) -> Fault {
    let (mark, cause) = match token {
        Token::Mark(mark @ ('}' | ')')) => (*mark, "this closing bracket has no opening one"),
        Token::Mark(',') => (
            ',',
            "a comma belongs inside a set, and a rule has one context",
        ),
        Token::Mark('_') => ('_', "`_` stands once, in the context after `/`"),
        Token::Mark('/') => ('/', "`/` stands once, between the result and the context"),
        _ => (
            '>',
            "an arrow stands once, between the target and the result",
        ),
    };
    format!("{cause}; write `\\{mark}` for the symbol")
}
