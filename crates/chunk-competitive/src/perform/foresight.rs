//! Tells at the buffer's right edge, in one pass, whether a unit wins and anything fires after it.
//!
//! Most of a firing's cost is the search for the next one. Each way in which another unit could
//! follow is a condition on the input, so it can be tested like a unit. Once chunks have taken over
//! those ways, nearly every presentation ends after one firing, with no search.

use rewrite::Symbol;

use super::bank::{Bank, LANES};
use super::layer::{Entrant, Layer};
use crate::condition::Condition;
use crate::sketch::Sketch;

/// A chunk that can be followed in more ways than this is searched after, which is then cheaper.
const MAX_CHUNK_SEQUELS: usize = 12;

/// What becomes of a satisfied unit, vetoes aside.
pub(crate) enum Outlook<'a> {
    /// This chunk of its family is satisfied too, and outranks it.
    Outranked(&'a Entrant),
    /// Another unit may follow it.
    Followed,
    /// Its firing ends the presentation.
    Last,
}

/// The conditions under which one unit is outranked or followed, in that order.
#[derive(Clone, Debug)]
pub(crate) struct Foresight<'a> {
    bank: Bank,
    chunks: Box<[&'a Entrant]>,
    /// Whether the bank has every way to be followed.
    is_complete: bool,
}

impl<'a> Foresight<'a> {
    /// For an open unit, or for a chunk that is the best satisfied one of its family.
    pub fn new(layer: &'a Layer, entrant: &Entrant, alphabet_len: usize) -> Self {
        let family = layer.families[entrant.pattern].entrants.iter();
        let above = family.take_while(|other| other.unit != entrant.unit);
        // Nothing lies right of the edge.
        let above = Vec::from_iter(above.filter(|other| other.ahead == 0));
        let mut sequels = sequels(layer, entrant);
        sequels.retain(|sequel| !above.iter().any(|other| sequel.implies(&other.weights)));
        let (chunks, room) = match entrant.steps {
            1 => (above, LANES),
            _ => (vec![], MAX_CHUNK_SEQUELS),
        };
        let is_complete = sequels.len() <= room;
        let sequels = sequels.iter().filter(|_| is_complete);
        let conditions = Vec::from_iter(chunks.iter().map(|chunk| &chunk.weights).chain(sequels));
        Self {
            bank: Bank::new(&conditions, alphabet_len),
            chunks: chunks.into(),
            is_complete,
        }
    }

    #[inline(always)]
    pub fn outlook(&self, symbols: &[Symbol]) -> Outlook<'a> {
        match self.bank.first(symbols, symbols.len(), |_| true) {
            Some(lane) if lane < self.chunks.len() => Outlook::Outranked(self.chunks[lane]),
            None if self.is_complete => Outlook::Last,
            _ => Outlook::Followed,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bank.bytes()
    }
}

/// The inputs on which some unit is satisfied once `entrant` has fired at the right edge.
fn sequels(layer: &Layer, entrant: &Entrant) -> Vec<Condition> {
    let Entrant {
        weights, change, ..
    } = entrant;
    let span = weights.span();
    let may_be = |at, edge| weights.get(at).is_some_and(|set| set.contains(edge));
    // The loop passes over an edit to an edge, which a sketch doesn't.
    if (change.reach() == span.len() && may_be(span.start, Symbol::START))
        || (change.margin() == 0 && may_be(-1, Symbol::END))
    {
        return vec![weights.clone()];
    }
    let mut result = Sketch::new(weights.clone());
    result.write(change, 0);
    let first_end = (1 - change.reach() as isize - change.growth()).min(0);
    let places =
        (layer.open.entrants.iter()).flat_map(|next| (first_end..=0).map(move |e| (next, e)));
    let inputs = places.filter_map(|(next, end)| {
        result.inputs_passing(next.weights.tests().map(|(at, set)| (at + end, set)))
    });
    inputs.collect()
}
