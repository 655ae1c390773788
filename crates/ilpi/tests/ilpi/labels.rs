//! Learning from labels, against plain logic.

use std::collections::HashSet;

use ilpi::generate::{Noise, Shape, World};
use ilpi::labels::{
    Course, Formula, Hebbian, HebbianParams, Knowledge, Pupil, RewardPenalty, RewardPenaltyParams,
    Task, Teaching,
};
use ilpi::{Table, Theory};
use netcore::Setting;
use netcore::random::stream;

const EXCLUSIVE_OR: &str = "odd :- a, not(b).  odd :- b, not(a).";
const EXCLUSIVE_OR_ROWS: &str = "a,b,odd\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n";

fn task(theory: &str, rows: &str) -> Task {
    let table = Table::read(rows.as_bytes()).unwrap();
    Task::new(&Theory::parse(theory).unwrap(), &table).unwrap()
}

fn hebbian(task: &Task, knowledge: Knowledge, params: &HebbianParams) -> Box<dyn Pupil> {
    Box::new(Hebbian::new(task, knowledge, params).unwrap())
}

fn rewarded(task: &Task, knowledge: Knowledge, params: &RewardPenaltyParams) -> Box<dyn Pupil> {
    Box::new(RewardPenalty::new(task, knowledge, params, stream(2, 0, "noise")).unwrap())
}

fn both_pupils(task: &Task, knowledge: Knowledge) -> [Box<dyn Pupil>; 2] {
    [
        hebbian(task, knowledge, &HebbianParams::default()),
        rewarded(task, knowledge, &RewardPenaltyParams::default()),
    ]
}

fn teach(task: &Task, pupil: &mut dyn Pupil) -> Course {
    task.teach(pupil, 300, &mut stream(2, 0, "order"))
}

fn assert_answers_as_logic_does(task: &Task, pupil: &mut dyn Pupil) {
    let theory = task.theory();
    for (row, _) in task.examples() {
        let heads = theory.evaluate(row);
        let class = theory
            .goals()
            .iter()
            .take_while(|&&goal| !heads[goal])
            .count();
        assert_eq!(pupil.answer(row), Some(class), "{row:?} under {theory}");
    }
}

fn random_task(shape: &Shape, rows: usize, trial: u64) -> Task {
    let mut random = stream(2, trial, "world");
    let world = World::logical(shape, &mut random);
    task(
        &world.theory().to_string(),
        &world.sample(rows, Noise::default(), &mut random),
    )
}

#[test]
fn complete_knowledge_of_any_theory_makes_no_error() {
    for trial in 0..36 {
        let shape = Shape {
            depth: 1 + trial % 12,
            classes: 2 + trial / 12,
            ..Shape::default()
        };
        let task = random_task(&shape, 20, trial as u64);
        for mut pupil in both_pupils(&task, Knowledge::Complete) {
            assert_eq!(
                teach(&task, pupil.as_mut()),
                Course {
                    sweeps: 1,
                    errors: 0,
                    mistakes: 0
                }
            );
            assert_answers_as_logic_does(&task, pupil.as_mut());
        }
    }
}

#[test]
fn partial_knowledge_of_a_deep_theory_is_completed() {
    for trial in 0..8 {
        let shape = Shape {
            depth: 1 + trial,
            classes: 2 + trial % 2,
            ..Shape::default()
        };
        let task = random_task(&shape, 30, trial as u64);
        for mut pupil in both_pupils(&task, Knowledge::Partial) {
            assert!(
                teach(&task, pupil.as_mut()).errors > 0,
                "the goal's own rule was known"
            );
            assert_answers_as_logic_does(&task, pupil.as_mut());
        }
    }
}

#[test]
fn only_reward_and_penalty_find_an_exclusive_or_unaided() {
    let task = task(EXCLUSIVE_OR, EXCLUSIVE_OR_ROWS);
    let [mut hebbian, mut rewarded] = both_pupils(&task, Knowledge::Nothing);
    let course = teach(&task, hebbian.as_mut());
    assert!(course.sweeps == 300 && course.mistakes > 0);
    teach(&task, rewarded.as_mut());
    assert_answers_as_logic_does(&task, rewarded.as_mut());
}

#[test]
fn an_exclusive_or_needs_hidden_units_that_explore_and_learn() {
    let task = task(EXCLUSIVE_OR, EXCLUSIVE_OR_ROWS);
    let learns = |change: fn(&mut RewardPenaltyParams)| {
        let mut params = RewardPenaltyParams::default();
        change(&mut params);
        teach(&task, rewarded(&task, Knowledge::Nothing, &params).as_mut()).mistakes == 0
    };
    assert!(learns(|params| params.bypasses = false));
    assert!(learns(|params| params.delta_outputs = true));
    assert!(!learns(|params| params.hidden = 0));
    assert!(!learns(|params| params.noise = false));
    assert!(!learns(|params| params.rate = 0.0));
}

#[test]
fn a_column_that_the_theory_lacks_can_overrule_it_through_a_bypass() {
    let task = task(
        "cup :- open.",
        "open,state,cup\n1,whole,1\n1,cracked,0\n0,whole,0\n0,cracked,0\n",
    );
    let learns = |bypasses| {
        let params = HebbianParams {
            bypasses,
            ..HebbianParams::default()
        };
        teach(&task, hebbian(&task, Knowledge::Complete, &params).as_mut()).mistakes == 0
    };
    assert!(learns(true) && !learns(false));
}

#[test]
fn the_rule_as_printed_saturates_both_outputs() {
    let task = random_task(&Shape::default(), 60, 0);
    let undecided = |setting, teaching| {
        let params = HebbianParams {
            setting,
            teaching,
            ..HebbianParams::default()
        };
        let mut pupil = hebbian(&task, Knowledge::Complete, &params);
        task.teach(pupil.as_mut(), 1, &mut stream(2, 0, "order"));
        task.examples()
            .filter(|(row, _)| pupil.answer(row).is_none())
            .count()
    };
    assert_eq!(undecided(Setting::AsPrinted, Teaching::Always), 60);
    assert_eq!(undecided(Setting::AsPrinted, Teaching::AfterErrors), 0);
    assert_eq!(undecided(Setting::Default, Teaching::Always), 0);
}

#[test]
fn a_network_that_knows_nothing_gives_no_answer() {
    let task = task(EXCLUSIVE_OR, EXCLUSIVE_OR_ROWS);
    let mut pupil = hebbian(&task, Knowledge::Nothing, &HebbianParams::default());
    assert_eq!(pupil.answer(&[true, false]), None);
}

#[test]
fn labels_become_goals_or_the_one_class_after_them() {
    let theory = "kind=x :- a.  kind=y :- b.";
    let task = task(theory, "a,b,kind\n1,1,x\n0,1,y\n1,0,\n0,0,z\n0,0,w\n");
    let classes: Vec<_> = task.examples().map(|(_, class)| class).collect();
    assert_eq!(classes, [0, 1, 2, 2]);
    for mut pupil in both_pupils(&task, Knowledge::Complete) {
        assert_eq!(teach(&task, pupil.as_mut()).errors, 0);
    }

    let unlabelled = Table::read("a,b,kind\n1,1,\n".as_bytes()).unwrap();
    let error = Task::new(&Theory::parse(theory).unwrap(), &unlabelled).unwrap_err();
    assert_eq!(error.cause, "no row has a label to learn from");
}

#[test]
fn a_formula_has_its_size_and_labels_its_rows() {
    for (variables, terms, literals, rows) in [
        (1, 2, 1, 2),
        (4, 3, 2, 16),
        (4, 24, 2, 16),
        (6, 5, 6, 64),
        (70, 20, 5, 64),
    ] {
        let formula = Formula {
            variables,
            terms,
            literals,
            max_rows: 64,
        };
        let task = formula.draw(&mut stream(2, 0, "formula")).unwrap();
        let bodies: HashSet<_> = task
            .theory()
            .clauses()
            .iter()
            .map(|clause| &clause.body)
            .collect();
        assert_eq!(bodies.len(), terms);
        assert!(bodies.iter().all(|body| body.len() == literals));
        assert_eq!(task.examples().collect::<HashSet<_>>().len(), rows);
        for (row, class) in task.examples() {
            let holds = bodies
                .iter()
                .any(|body| body.iter().all(|literal| literal.holds(row, &[])));
            assert_eq!(class == 0, holds);
        }
    }
}

#[test]
fn impossible_sizes_are_refused() {
    let error = Formula {
        terms: 25,
        ..Formula::default()
    }
    .check()
    .unwrap_err();
    assert_eq!(error.to_string(), "`terms` is 25, but must be from 1 to 24");

    let columns: Vec<_> = (0..2001).map(|column| format!("c{column}")).collect();
    let rows = format!(
        "{},goal\n{}1\n",
        columns.join(","),
        "1,".repeat(columns.len())
    );
    let task = task("goal :- c0.", &rows);
    let params = RewardPenaltyParams {
        hidden: 1000,
        ..RewardPenaltyParams::default()
    };
    let refusal = RewardPenalty::new(&task, Knowledge::Nothing, &params, stream(2, 0, "noise"));
    assert!(
        refusal
            .unwrap_err()
            .cause
            .contains("over the limit of 2000000")
    );
}
