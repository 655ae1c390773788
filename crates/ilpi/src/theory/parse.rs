//! Reads clauses from tokens, and tells the names that clauses define from the table's columns.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use textfile::{InputError, did_you_mean};
use unicode_normalization::UnicodeNormalization;

use super::check::too_nested;
use super::tokens::{Kind, Token, tokens, why_unreadable};
use super::{Clause, Comparison, Feature, Head, Literal, MAX_NESTING, Test, Theory};

type Parsed<T> = Result<T, InputError>;

pub(super) fn parse(text: &str) -> Parsed<Theory> {
    let text: String = text.nfc().collect();
    let mut parser = Parser {
        tokens: tokens(&text)?,
        ..Parser::default()
    };
    parser.collect_heads();
    let mut clauses = Vec::new();
    while parser.peek(0).kind != Kind::End {
        parser.clause(&mut clauses)?;
    }
    let features = parser.features.into_iter().collect();
    Theory::new(features, parser.heads.into_values().collect(), clauses)
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    heads: IndexMap<(String, Option<String>), Head, FxBuildHasher>,
    defined_names: FxHashSet<String>,
    features: IndexSet<Feature, FxBuildHasher>,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> Token<'a> {
        self.tokens[self.position.saturating_sub(1)]
    }

    fn take(&mut self, kind: Kind) -> bool {
        let found = self.peek(0).kind == kind;
        self.position += usize::from(found);
        found
    }

    fn expected(&self, what: &str) -> InputError {
        let (before, found) = (self.previous(), self.peek(0));
        if found.kind == Kind::Unreadable {
            return InputError::at(found.line, why_unreadable(found.text));
        }
        let after = match self.position {
            0 => String::new(),
            _ => format!(" after `{}`", before.text),
        };
        let found_text = match found.kind {
            Kind::End => "the end of the text".into(),
            _ => format!("`{}`", found.text),
        };
        let starts_clause = self.position == 0 || before.kind == Kind::Stop;
        let line = if starts_clause { found } else { before }.line;
        InputError::at(
            line,
            format!("expected {what}{after}, but found {found_text}"),
        )
    }

    /// The error for a condition that is followed by neither `,` nor `closing`.
    fn unfinished(&self, closing: &str) -> InputError {
        let (before, found) = (self.previous(), self.peek(0));
        let mut error = self.expected(&format!("`,` or {closing}"));
        let bare = self.position < 2 || self.tokens[self.position - 2].kind != Kind::Equal;
        if found.kind == Kind::Open {
            error.cause += "; theories are propositional, so names take no arguments";
        } else if before.line == found.line && before.name().and(found.name()).is_some() {
            let (first, second) = (before.text, found.text);
            error.cause += &match bare {
                true => format!("; did you mean `{first}={second}` or `{first}, {second}`?"),
                false => format!("; did you mean `{first}, {second}` or `'{first} {second}'`?"),
            };
        }
        error
    }

    fn name(&mut self, what: &str) -> Parsed<String> {
        let name = self.peek(0).name().ok_or_else(|| self.expected(what))?;
        self.position += 1;
        Ok(name.into_owned())
    }

    /// A body may use a head that is defined further down, so the heads are read first.
    fn collect_heads(&mut self) {
        for start in 0..self.tokens.len() {
            self.position = start;
            let begins_clause = start == 0 || self.previous().kind == Kind::Stop;
            if begins_clause && let Ok(head) = self.head() {
                self.defined_names.insert(head.name.to_lowercase());
                self.heads.entry(head.identity()).or_insert(head);
            }
        }
        self.position = 0;
    }

    fn head(&mut self) -> Parsed<Head> {
        let negated = self.peek(0).is("not") && self.peek(1).kind == Kind::Open;
        if negated || self.peek(0).kind == Kind::Not {
            let cause = "a head cannot be negated; whatever no clause proves is false";
            return Err(InputError::at(self.peek(0).line, cause));
        }
        if self.peek(0).is("true") || self.peek(0).is("false") {
            let cause = "`true` and `false` are built in; put such a head in single quotes";
            return Err(InputError::at(self.peek(0).line, cause));
        }
        let name = self.name("the head of a clause")?;
        let value = self.take(Kind::Equal).then(|| self.name("one value"));
        let value = value.transpose()?;
        Ok(Head { name, value })
    }

    /// Reads one clause, or one for each alternative of `a :- b ; c.`
    fn clause(&mut self, clauses: &mut Vec<Clause>) -> Parsed<()> {
        let line = self.peek(0).line;
        let head = self.head()?;
        let head = self.defined(&head, line)?;
        let fixed = self.take(Kind::IfByDefinition);
        let bodies = if fixed || self.take(Kind::If) {
            self.alternatives(0)?
        } else if self.peek(0).kind == Kind::Stop {
            vec![Vec::new()]
        } else {
            let mut error = self.expected("`:-`");
            error.cause += match self.peek(0).kind {
                Kind::Open => "; theories are propositional, so names take no arguments",
                Kind::Comma => "; this looks like a table, not a theory",
                Kind::Unreadable => "",
                _ => "; a title or a comment must begin with `%`",
            };
            return Err(error);
        };
        if !self.take(Kind::Stop) {
            return Err(self.unfinished("a full stop"));
        }
        clauses.extend(bodies.into_iter().map(|body| Clause {
            head,
            body,
            fixed,
            line,
        }));
        Ok(())
    }

    fn alternatives(&mut self, nesting: usize) -> Parsed<Vec<Vec<Literal>>> {
        let mut alternatives = vec![self.list(nesting)?];
        while self.take(Kind::Semicolon) {
            alternatives.push(self.list(nesting)?);
        }
        Ok(alternatives)
    }

    fn list(&mut self, nesting: usize) -> Parsed<Vec<Literal>> {
        let mut literals = vec![self.literal(nesting)?];
        while self.take(Kind::Comma) {
            literals.push(self.literal(nesting)?);
        }
        Ok(literals)
    }

    fn close(&mut self) -> Parsed<()> {
        match self.take(Kind::Close) {
            true => Ok(()),
            false => Err(self.unfinished("`)`")),
        }
    }

    fn literal(&mut self, nesting: usize) -> Parsed<Literal> {
        let (first, second) = (self.peek(0), self.peek(1));
        // This guards the stack. A printed negation takes two steps here, for `not` and `(`.
        if nesting > 2 * MAX_NESTING {
            return Err(InputError::at(first.line, too_nested()));
        }
        let operand_follows = matches!(second.kind, Kind::Open | Kind::Word | Kind::Quoted);
        if first.kind == Kind::Not || first.is("not") && operand_follows {
            self.position += 1;
            return Ok(self.literal(nesting + 1)?.negated());
        }
        if self.take(Kind::Open) {
            let alternatives = self.alternatives(nesting + 1)?.into_iter();
            self.close()?;
            let conjunctions = alternatives.map(|all| group(all.len(), all));
            return Ok(group(1, conjunctions.collect()));
        }
        if first.kind == Kind::Word && second.is("of") {
            return self.n_of_m(nesting);
        }
        self.condition()
    }

    fn n_of_m(&mut self, nesting: usize) -> Parsed<Literal> {
        let Token { text, line, .. } = self.peek(0);
        let need: usize = text.parse().map_err(|_| {
            InputError::at(
                line,
                format!("`{text} of` needs a whole number before `of`"),
            )
        })?;
        self.position += 2;
        if !self.take(Kind::Open) {
            return Err(self.expected("`(`"));
        }
        let parts = self.list(nesting + 1)?;
        self.close()?;
        Ok(Literal::AtLeast(need, parts))
    }

    fn condition(&mut self) -> Parsed<Literal> {
        let token = self.peek(0);
        let column = self.name("a condition")?;
        let sign = self.peek(0);
        let test = match sign.kind {
            Kind::Equal | Kind::Unequal => Test::OneOf(self.values()?),
            Kind::Compare(comparison) => Test::Compare(comparison, self.bound()?),
            // Within a body, `x<-1` compares.
            Kind::If if sign.text == "<-" && self.peek(1).text.parse::<f64>().is_ok() => {
                Test::Compare(Comparison::Less, -self.bound()?)
            }
            _ => Test::Yes,
        };
        let literal = match test {
            Test::Yes if token.is("true") => Literal::AtLeast(0, Vec::new()),
            Test::Yes if token.is("false") => Literal::AtLeast(1, Vec::new()),
            _ if self.defined_names.contains(&column.to_lowercase()) => {
                self.heads_named(column, test, token.line)?
            }
            _ => Literal::Feature(self.features.insert_full(Feature { column, test }).0),
        };
        Ok(match sign.kind {
            Kind::Unequal => literal.negated(),
            _ => literal,
        })
    }

    /// Reads a sign and the value or set after it.
    fn values(&mut self) -> Parsed<Vec<String>> {
        self.position += 1;
        if !self.take(Kind::OpenSet) {
            return Ok(vec![self.name("a value")?]);
        }
        let mut values = vec![self.name("a value")?];
        while self.take(Kind::Comma) {
            values.push(self.name("a value")?);
        }
        match self.take(Kind::CloseSet) {
            true => Ok(values),
            false => Err(self.expected("`,` or `}`")),
        }
    }

    /// Reads a sign and the number after it.
    fn bound(&mut self) -> Parsed<f64> {
        self.position += 1;
        let (whole, comma, next) = (self.peek(0), self.peek(1), self.peek(2));
        let number = whole.text.replace('−', "-").parse().ok();
        let number = number.filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| self.expected("a number"))?;
        let digits_follow = next.kind == Kind::Word && next.text.parse::<u64>().is_ok();
        let touching = comma.text.as_bytes().as_ptr_range().end == next.text.as_ptr();
        if comma.kind == Kind::Comma && digits_follow && touching && !self.peek(3).is("of") {
            let (whole, rest) = (whole.text, next.text);
            let cause = format!(
                "a comma ends a condition, so `{whole},{rest}` is no number; \
                 write `{whole}.{rest}` or `{whole}{rest}`"
            );
            return Err(InputError::at(comma.line, cause));
        }
        self.position += 1;
        Ok(number)
    }

    /// The condition for a `test` on a name that clauses define.
    fn heads_named(&self, name: String, test: Test, line: usize) -> Parsed<Literal> {
        let values = match test {
            Test::Yes => vec![None],
            Test::OneOf(values) => values.into_iter().map(Some).collect(),
            Test::Compare(..) => {
                let cause = format!("`{name}` is defined by a clause, so it is not a number");
                return Err(InputError::at(line, cause));
            }
        };
        let heads = values.into_iter().map(|value| {
            let name = name.clone();
            self.defined(&Head { name, value }, line).map(Literal::Head)
        });
        Ok(group(1, heads.collect::<Parsed<_>>()?))
    }

    fn defined(&self, head: &Head, line: usize) -> Parsed<usize> {
        self.heads.get_index_of(&head.identity()).ok_or_else(|| {
            let known: Vec<_> = self.heads.values().map(Head::to_string).collect();
            let hint = did_you_mean(&head.to_string(), known.iter().map(String::as_str));
            let name = &head.name;
            let cause = format!(
                "`{name}` is defined by clauses, but none of them concludes `{head}`{hint}"
            );
            InputError::at(line, cause)
        })
    }
}

/// At least `need` of `parts`, or the only part.
fn group(need: usize, parts: Vec<Literal>) -> Literal {
    match <[Literal; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) => Literal::AtLeast(need, parts),
    }
}
