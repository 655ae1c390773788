//! Random worlds have the shape, the balance and the noise that were asked for.

use ilpi::generate::{Damage, Noise, Shape, World, random_theory};
use ilpi::{Classes, Table, Theory};
use netcore::random::stream;

/// The rows whose label is not the answer of `theory`, by plain logic.
pub fn mistakes(theory: &Theory, table: &Table) -> usize {
    let classes = Classes::labelled(theory, table).unwrap();
    let truths = table.truths(theory.features()).unwrap();
    let answers = truths.rows().into_iter().map(|row| {
        let heads = theory.evaluate(row.as_slice().unwrap());
        let goal = theory.goals().iter().position(|&goal| heads[goal]);
        goal.or(classes.otherwise())
    });
    let labels = classes.labels(table).unwrap();
    answers.zip(labels).filter(|(a, label)| a != label).count()
}

#[test]
fn theories_have_the_depth_and_goals_of_their_shape() {
    for (depth, classes) in [(1, 2), (2, 4), (7, 3), (50, 2)] {
        let shape = Shape {
            depth,
            classes,
            ..Shape::default()
        };
        let theory = random_theory(&shape, &mut stream(1, depth as u64, "test"));
        assert_eq!((theory.depth(), theory.goals().len()), (depth, classes - 1));
    }
}

#[test]
fn samples_are_balanced_and_follow_the_theory_but_for_the_noise() {
    for trial in 0..10 {
        let mut random = stream(2, trial, "test");
        let world = World::logical(&Shape::default(), &mut random);
        let clean = world.sample(400, Noise::default(), &mut random);
        assert_eq!(clean.matches("true").count(), 200);
        let clean = Table::read(clean.as_bytes()).unwrap();
        assert_eq!(mistakes(world.theory(), &clean), 0);

        let noise = Noise {
            labels: 0.2,
            cells: 0.0,
        };
        let noisy = Table::read(world.sample(400, noise, &mut random).as_bytes()).unwrap();
        assert!((50..110).contains(&mistakes(world.theory(), &noisy)));
    }
}

#[test]
fn every_kind_of_damage_causes_mistakes() {
    for kind in Damage::ALL {
        let mistakes = (0..10).filter_map(|trial| {
            let mut random = stream(3, trial, "test");
            let world = World::logical(&Shape::default(), &mut random);
            let damaged = world.damage(world.theory(), kind, &mut random)?;
            let csv = world.sample(100, Noise::default(), &mut random);
            Some(mistakes(&damaged, &Table::read(csv.as_bytes()).unwrap()))
        });
        assert!(mistakes.sum::<usize>() > 10, "{kind:?}");
    }
}
