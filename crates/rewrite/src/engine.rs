//! The symbolic engine, which is the reference for both chunkers.

use textfile::InputError;

use crate::batch::Batch;
use crate::limits::{MAX_WORD_BYTES, max_length};
use crate::{
    Matcher, Mode, RuleSet, Runaway, Site, StringBuffer, Symbol, Trace, WordList, apply_all,
    select_sites,
};

/// Results are turned into text once they have this many symbols.
const WRITTEN_SYMBOLS: usize = 4096;

/// Whatever rewrites words: the symbolic [`Engine`], or a chunker's network.
pub trait Rewriter {
    /// Rewrites `word`, which has no edges, in place. Returns the number of firings.
    fn rewrite(&mut self, word: &mut Vec<Symbol>, trace: Trace<'_>) -> Result<usize, Runaway>;

    /// The rule or chunk behind a [`Step::unit`](crate::Step::unit).
    fn unit_name(&self, unit: usize) -> String;

    /// Rewrites the rest of the block that `words` has read, and appends a line to `text` for each
    /// word. An empty line stays empty. If `text` gets very long, some words are left for later.
    fn rewrite_block(
        &mut self,
        words: &mut WordList<'_>,
        text: &mut Vec<u8>,
    ) -> Result<(), InputError> {
        rewrite_each(self, words, text)
    }
}

fn rewrite_each<R: Rewriter + ?Sized>(
    rewriter: &mut R,
    words: &mut WordList<'_>,
    text: &mut Vec<u8>,
) -> Result<(), InputError> {
    let (mut word, mut lines, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
    while words.read_word(&mut word) {
        if !word.is_empty()
            && let Err(runaway) = rewriter.rewrite(&mut word, None)
        {
            outcome = Err(words.fault(&runaway));
            break;
        }
        lines.append(&mut word);
        lines.push(Symbol::END);
        if lines.len() > WRITTEN_SYMBOLS {
            words.write_lines(&lines, text);
            lines.clear();
            if text.len() > MAX_WORD_BYTES {
                break;
            }
        }
    }
    words.write_lines(&lines, text);
    outcome
}

/// Applies a rule set symbolically, in its mode. A unit is an index into [`RuleSet::patterns`].
#[derive(Clone, Debug)]
pub struct Engine {
    rules: RuleSet,
    matcher: Matcher,
    buffer: StringBuffer,
    form: Vec<Symbol>,
    next_form: Vec<Symbol>,
    sites: Vec<Site>,
    fired: Vec<usize>,
    /// Made when the first block of a cascade comes.
    batch: Option<Batch>,
}

impl Engine {
    /// An engine for `rules`.
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            rules: rules.clone(),
            matcher: Matcher::new(rules),
            buffer: StringBuffer::new(rules),
            form: Vec::new(),
            next_form: Vec::new(),
            sites: Vec::new(),
            fired: Vec::new(),
            batch: None,
        }
    }

    fn cascade(&mut self, word: &mut Vec<Symbol>, mut trace: Trace<'_>) -> Result<usize, Runaway> {
        self.form.clear();
        self.form.push(Symbol::START);
        self.form.extend_from_slice(word);
        self.form.push(Symbol::END);
        self.fired.clear();
        let mut firings = 0;
        while let Some(rule) = self.find_sites(self.fired.last().map_or(0, |rule| rule + 1)) {
            self.fired.push(rule);
            let change = |site: &Site| &self.rules.patterns()[site.pattern].change;
            let growth: isize = self.sites.iter().map(|site| change(site).growth()).sum();
            if self.form.len().saturating_add_signed(growth) > max_length(word.len()) {
                let forms = [&word[..], &self.form]
                    .map(|form| Runaway::form(self.rules.alphabet(), form, 0));
                return Err(Runaway::new(&self.rules, true, &self.fired, forms.into()));
            }
            let each = self
                .sites
                .iter()
                .map(|site| (site.pattern, site.window_end(&self.rules), change(site)));
            firings += apply_all(&self.form, each, &mut self.next_form, &mut trace);
            std::mem::swap(&mut self.form, &mut self.next_form);
        }
        word.clear();
        word.extend_from_slice(&self.form[1..self.form.len() - 1]);
        Ok(firings)
    }

    /// The first rule from `first` on that matches anywhere. Its sites are left in `sites`.
    fn find_sites(&mut self, first: usize) -> Option<usize> {
        let mut earliest = usize::MAX;
        for end in 1..=self.form.len() {
            // Only the first pattern at each start can apply, so memory need not grow with them.
            if self.sites.len() > 2 * self.form.len() {
                self.sites
                    .sort_unstable_by_key(|site| (site.start, site.pattern));
                self.sites.dedup_by_key(|site| site.start);
            }
            for &pattern in self.matcher.patterns_at(&self.form[..end]) {
                let rule = self.rules.patterns()[pattern as usize].rule;
                if (first..=earliest).contains(&rule) {
                    if rule < earliest {
                        earliest = rule;
                        self.sites.clear();
                    }
                    self.sites
                        .push(Site::new(&self.rules, pattern as usize, end));
                }
            }
        }
        (earliest < usize::MAX).then(|| {
            select_sites(&mut self.sites);
            earliest
        })
    }
}

impl Rewriter for Engine {
    fn rewrite(&mut self, word: &mut Vec<Symbol>, trace: Trace<'_>) -> Result<usize, Runaway> {
        match self.rules.mode() {
            Mode::Stream => self.buffer.run(&mut self.matcher, word, trace),
            Mode::Cascade => self.cascade(word, trace),
        }
    }

    fn unit_name(&self, unit: usize) -> String {
        self.rules.rules()[self.rules.patterns()[unit].rule]
            .name
            .clone()
    }

    fn rewrite_block(
        &mut self,
        words: &mut WordList<'_>,
        text: &mut Vec<u8>,
    ) -> Result<(), InputError> {
        if self.rules.mode() == Mode::Cascade {
            self.batch
                .get_or_insert_with(|| Batch::new(&self.rules))
                .rewrite(words, text);
        }
        rewrite_each(self, words, text)
    }
}
