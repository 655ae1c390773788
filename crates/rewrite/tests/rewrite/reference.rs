//! The engines against plain ones that follow the definitions word for word.

use rand::RngExt;
use rewrite::{Engine, Mode, Pattern, RandomRules, Rewriter, RuleSet, Symbol, random_word};

use crate::{parse, rewrite_list, seeded};

fn with_edges(word: &[Symbol]) -> Vec<Symbol> {
    [&[Symbol::START], word, &[Symbol::END]].concat()
}

/// Looks through the whole buffer again after every firing.
fn plain_stream(rules: &RuleSet, word: &[Symbol]) -> (Vec<Symbol>, usize) {
    let (mut gone, mut buffer, mut firings) = (Vec::new(), Vec::new(), 0);
    for symbol in with_edges(word) {
        buffer.push(symbol);
        gone.extend(
            buffer.drain(
                ..buffer
                    .len()
                    .saturating_sub(rules.buffer().unwrap_or(usize::MAX)),
            ),
        );
        while let Some((end, pattern)) = (1..=buffer.len()).rev().find_map(|end| {
            let mut patterns = rules.patterns().iter();
            Some((
                end,
                patterns.find(|pattern| pattern.matches_end(&buffer[..end]))?,
            ))
        }) {
            pattern
                .change
                .shifted(buffer.len() - end)
                .apply(&mut buffer);
            firings += 1;
        }
    }
    ([gone, buffer].concat(), firings)
}

/// Copies the word once for each rule.
fn plain_cascade(rules: &RuleSet, word: &[Symbol]) -> (Vec<Symbol>, usize) {
    let (mut form, mut firings) = (with_edges(word), 0);
    for patterns in rules.patterns().chunk_by(|a, b| a.rule == b.rule) {
        let (mut next, mut place, mut just_ended) = (vec![Symbol::START], 1, false);
        while place < form.len() {
            let window = |pattern: &Pattern| {
                let window = form.get(place.checked_sub(pattern.target.start)?..)?;
                let window = window.get(..pattern.slots.len())?;
                let counts = !(just_ended && pattern.target.is_empty());
                (counts && pattern.matches_end(window)).then(|| window.to_vec())
            };
            match patterns
                .iter()
                .find_map(|pattern| Some((pattern, window(pattern)?)))
            {
                Some((pattern, mut window)) => {
                    firings += usize::from(pattern.change.apply(&mut window));
                    let right = pattern.slots.len() - pattern.target.end;
                    next.extend(&window[pattern.target.start..window.len() - right]);
                    (place, just_ended) = (place + pattern.target.len(), true);
                }
                None => {
                    next.push(form[place]);
                    (place, just_ended) = (place + 1, false);
                }
            }
        }
        form = next;
    }
    (form, firings)
}

fn compare(rules: &RuleSet, words: &[Vec<Symbol>]) -> usize {
    let mut engine = Engine::new(rules);
    let (mut list, mut expected_list, mut total) = (String::new(), String::new(), 0);
    for word in words {
        let (expected, firings) = match rules.mode() {
            Mode::Stream => plain_stream(rules, word),
            Mode::Cascade => plain_cascade(rules, word),
        };
        let mut found = word.clone();
        assert_eq!(
            engine.rewrite(&mut found, None),
            Ok(firings),
            "{:?}",
            rules.rules()
        );
        assert_eq!(with_edges(&found), expected, "{:?}", rules.rules());

        // Each step's `before` is what the steps so far have made of the word.
        let mut replayed = with_edges(word);
        let mut replay = |step: rewrite::Step| {
            let old = replayed.splice(step.start..step.start + step.before.len(), step.after);
            assert!(old.eq(step.before));
        };
        engine
            .rewrite(&mut word.clone(), Some(&mut replay))
            .unwrap();
        assert_eq!(replayed, expected);

        list += &(rules.alphabet().spell(word) + "\n");
        expected_list += &(rules.alphabet().spell(&found) + "\n");
        total += firings;
    }
    assert_eq!(rewrite_list(rules, list.as_bytes()).unwrap(), expected_list);
    total
}

#[test]
fn random_rule_sets_agree_with_the_plain_engines() {
    let mut firings = 0;
    for seed in 0..240 {
        let random = &mut seeded(seed);
        let shape = RandomRules {
            mode: if seed % 2 == 0 {
                Mode::Stream
            } else {
                Mode::Cascade
            },
            buffer: (seed % 4 == 0).then(|| random.random_range(2..8)),
            symbols: random.random_range(3..8),
            rules: random.random_range(1..14),
            context: 3,
            insertions: 0.25,
            ..RandomRules::default()
        };
        let rules = shape.generate(random);
        let words = (0..60).map(|count| {
            let length = random.random_range(1..if count == 0 && seed % 3 == 0 { 150 } else { 12 });
            let mut word = random_word(&rules, random, length);
            if count % 5 == 0 {
                word[length / 2] = rules.alphabet().parse("ж")[0];
            }
            word
        });
        firings += compare(&rules, &Vec::from_iter(words));
    }
    assert!(firings > 20_000, "only {firings} firings were compared");
}

#[test]
fn changes_that_travel_far_agree_too() {
    let rules = parse("stream", "ab -> ba; aac -> cd; de -> eed; d -> e / # c _");
    let random = &mut seeded(1);
    let mut words = Vec::from_iter((0..40).map(|_| random_word(&rules, random, 14)));
    words.extend(["b", "c", "cb"].map(|end| rules.alphabet().parse(&("a".repeat(200) + end))));
    compare(&rules, &words);
}

#[test]
fn many_pages_of_words_agree_too() {
    let shape = RandomRules {
        mode: Mode::Cascade,
        symbols: 30,
        rules: 40,
        set_size: 9,
        ..RandomRules::default()
    };
    let random = &mut seeded(2);
    let rules = shape.generate(random);
    let words = (0..3000).map(|count| random_word(&rules, random, 1 + count % 14));
    assert!(compare(&rules, &Vec::from_iter(words)) > 1000);
}

#[test]
fn large_alphabets_and_many_overlapping_patterns_agree_too() {
    let random = &mut seeded(3);
    let shape = RandomRules {
        symbols: 600,
        rules: 300,
        context: 1,
        set_size: 40,
        ..RandomRules::default()
    };
    let overlapping = parse("cascade", "a(*)(*)(*)(*) -> b / (*)(*) _ (*)(*) a");
    for rules in [shape.generate(random), overlapping] {
        let words = Vec::from_iter((0..200).map(|_| random_word(&rules, random, 20)));
        assert!(compare(&rules, &words) > 100);
    }
}
