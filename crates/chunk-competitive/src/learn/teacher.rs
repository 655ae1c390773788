//! The paper's teacher, who shows the base rules as pairs of a buffer and a change.

use std::sync::Arc;

use netcore::random::Generator;
use rand::seq::IteratorRandom;
use rewrite::{Matcher, Symbol, random_word};

use super::{Example, Recipe};
use crate::model::Model;
use crate::unit::Move;

/// Teaching ends after this many rounds in a row without a wrong answer.
const CLEAN_ROUNDS: u32 = 50;
/// Or after this many times the rounds that one promotion takes.
const PATIENCE: u32 = 40;

impl Model {
    /// Shows each pattern in turn, in random surroundings, for as long as the units get one wrong.
    pub(crate) fn teach(&mut self, random: &mut Generator) {
        let rules = self.setup.rules.clone();
        let recipes = rules.patterns().iter().enumerate().map(|(index, pattern)| {
            let step = Move {
                pattern: index,
                end: 0,
            };
            let span = -(pattern.slots.len() as isize)..0;
            Arc::new(Recipe::new(
                &rules,
                vec![step],
                span,
                pattern.change.clone(),
            ))
        });
        let recipes = Vec::from_iter(recipes);
        let mut matcher = Matcher::new(&rules);
        let mut clean = 0;
        for _ in 0..PATIENCE * self.setup.params.promote_at() + CLEAN_ROUNDS {
            clean += 1;
            for (pattern, recipe) in rules.patterns().iter().zip(&recipes) {
                let drawn = pattern.slots.iter().filter_map(|slot| {
                    let known = slot.iter().filter(|&symbol| symbol != Symbol::OTHER);
                    known.choose(random)
                });
                let drawn = Vec::from_iter(drawn);
                let room = match drawn.first() {
                    Some(&Symbol::START) => 0,
                    _ => (self.setup.view_start(recipe)..recipe.span.start).len(),
                };
                let buffer = [random_word(&rules, random, room), drawn].concat();
                if let Some(due) = matcher.pattern_at(&buffer) {
                    clean *= u32::from(self.quiz(&recipes[due], &buffer));
                }
            }
            if clean == CLEAN_ROUNDS {
                break;
            }
        }
        for unit in &mut self.active.units {
            unit.last_fired = self.now;
        }
    }

    /// Whether the units make the change that is `due`. If they don't, it is presented to them.
    fn quiz(&mut self, due: &Arc<Recipe>, buffer: &[Symbol]) -> bool {
        self.now += 1;
        let answer = self.active.layer.winner(buffer, buffer.len());
        let right = answer.is_some_and(|winner| winner.change == due.change);
        if !right {
            let example = Example {
                symbols: buffer,
                anchor: buffer.len(),
                word: buffer,
            };
            self.present(due.clone(), &[], example);
        }
        right
    }
}
