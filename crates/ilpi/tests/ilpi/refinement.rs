//! Refinement mends damaged theories, leaves right ones alone, and says what it changed.

use ilpi::generate::{Damage, Noise, Shape, World};
use ilpi::refine::{Method, Network, Params, Problem, Refined, Split};
use ilpi::{Model, Table, Theory};
use netcore::random::stream;

use crate::generator::mistakes;

const TEST_ROWS: usize = 300;

fn problem(theory: &str, csv: &str) -> Problem {
    Problem::new(
        Theory::parse(theory).unwrap(),
        Table::read(csv.as_bytes()).unwrap(),
    )
    .unwrap()
}

fn refine(problem: &Problem) -> Refined {
    problem
        .refine(&Params::default(), &mut stream(1, 0, "test"))
        .unwrap()
}

/// Every row of five flags and an age, labelled by `concept`.
fn cases(concept: impl Fn([bool; 5], u32) -> &'static str) -> String {
    let row = |row: u32| {
        let (flags, age) = (
            [0, 1, 2, 3, 4].map(|bit| row >> bit & 1 == 1),
            14 + row / 32,
        );
        let cells = flags.map(|flag| u8::from(flag).to_string()).join(",");
        format!("{cells},{age},{}\n", concept(flags, age))
    };
    "a,b,c,d,e,age,goal\n".to_owned() + &(0..320).map(row).collect::<String>()
}

/// The mean error of each method, over `worlds` with so many training `rows`.
fn mean_errors(
    world: impl Fn(u64) -> World,
    damage: &[Damage],
    labels: f64,
    rows: usize,
    worlds: u64,
) -> [f64; 3] {
    let mut means = [0.0; 3];
    for trial in 0..worlds {
        let (random, noise) = (&mut stream(12, trial, "rows"), Noise { labels, cells: 0.0 });
        let problem = world(trial).problem(damage, noise, [TEST_ROWS, rows], random);
        let split = Split {
            held_out: (0..TEST_ROWS).collect(),
            training: (TEST_ROWS..TEST_ROWS + rows).collect(),
        };
        let evaluation = problem
            .unwrap()
            .evaluate(&split, &Params::default(), random);
        for (mean, confusion) in means.iter_mut().zip(evaluation.unwrap()) {
            *mean += confusion.error_rate() / worlds as f64;
        }
    }
    means
}

fn logical(trial: u64) -> World {
    let shape = Shape {
        depth: 1 + trial as usize % 4,
        classes: 2 + usize::from(trial.is_multiple_of(3)),
        ..Shape::default()
    };
    World::logical(&shape, &mut stream(11, trial, "world"))
}

fn graded(trial: u64) -> World {
    let shape = Shape {
        categories: 20,
        conditions: 6,
        ..Shape::default()
    };
    World::graded(&shape, &mut stream(11, trial, "world"))
}

fn graded_model() -> (Problem, Refined) {
    let problem = graded(0).problem(&[], Noise::default(), [0, 200], &mut stream(1, 0, "rows"));
    let problem = problem.unwrap();
    let refined = refine(&problem);
    assert!(matches!(refined.network(), Network::Graded(_)));
    (problem, refined)
}

#[test]
fn each_kind_of_mistake_is_mended_and_named() {
    let csv = cases(|[a, b, c, d, _], age| {
        if (a && b || c && !d) && age >= 18 {
            "yes"
        } else {
            "no"
        }
    });
    let right = "goal :- fit, age >= 18.\nfit :- a, b.\nfit :- c, not(d).\n";
    for (part, damaged, report) in [
        ("a, b", "a, b, e", "conditions dropped: e"),
        ("a, b", "a", "conditions added: b"),
        ("fit :- c, not(d).", "", "new clause: "),
        ("not(d).", "not(d). fit :- e.", "removed clause: fit :- e."),
        ("18", "21", "condition changed: age >= 21 to age >= 18"),
        ("not(d)", "d", "condition changed: d to not(d)"),
    ] {
        let refined = refine(&problem(&right.replace(part, damaged), &csv));
        let [change] = refined.changes() else {
            panic!("{damaged}: {:?}", refined.changes());
        };
        assert!(change.to_string().contains(report), "{change}");
        assert_eq!(
            mistakes(refined.rules(), &Table::read(csv.as_bytes()).unwrap()),
            0
        );
    }
}

#[test]
fn a_mistake_thirty_levels_down_is_found() {
    let chain: String = (0..30)
        .map(|level| format!("h{level} :- h{}.\n", level + 1))
        .collect();
    let csv = cases(|[a, b, ..], _| if a && b { "1" } else { "0" });
    let refined = refine(&problem(
        &format!("goal :- h0.\n{chain}h30 :- a, b, c."),
        &csv,
    ));
    assert!(refined.rules().to_string().ends_with("h30 :- a, b.\n"));
}

#[test]
fn definitions_stay_as_they_are_even_when_wrong_or_no_longer_used() {
    let csv = cases(|[a, b, ..], _| if a && b { "1" } else { "0" });
    let refined = refine(&problem("goal ::- a, c.", &csv));
    assert_eq!(refined.rules().to_string(), "goal ::- a, c.\n");
    let refined = refine(&problem("goal :- a, b, not(stop). stop ::- c.", &csv));
    assert_eq!(
        refined.rules().to_string(),
        "goal :- a, b.\nstop ::- c.\ngoal :- false, stop.\n"
    );
}

#[test]
fn a_class_with_no_rule_gets_one() {
    let csv = cases(|[a, b, c, ..], _| {
        if a && b {
            "x"
        } else if !a && c {
            "y"
        } else {
            "rest"
        }
    });
    let refined = refine(&problem("goal=x :- a, b.", &csv));
    assert_eq!(refined.classes().names(), ["x", "y", "rest"]);
    assert_eq!(
        mistakes(refined.rules(), &Table::read(csv.as_bytes()).unwrap()),
        0
    );
}

#[test]
fn random_damage_is_mended_through_label_noise() {
    let [refined, alone, without] = mean_errors(logical, &Damage::ALL, 0.05, 300, 12);
    assert!(
        alone > 0.15 && refined < 0.04 && refined < without,
        "{refined} {alone} {without}"
    );
}

#[test]
fn a_right_theory_gets_no_worse_from_noisy_labels() {
    for rows in [20, 60, 200] {
        let [refined, alone, _] = mean_errors(logical, &[], 0.1, rows, 16);
        assert_eq!((refined, alone), (0.0, 0.0), "{rows} rows");
    }
}

#[test]
fn a_rough_theory_of_a_graded_world_beats_both_baselines() {
    let [refined, alone, without] = mean_errors(graded, &[], 0.0, 30, 16);
    assert!(
        refined < without && refined < alone / 2.0,
        "{refined} {alone} {without}"
    );
}

#[test]
fn identifiers_are_left_out_although_they_give_sorted_labels_away() {
    let row = |row: usize| {
        format!(
            "{row},{},case{row},{},{}\n",
            900 + 7 * row,
            row % 2,
            row / 20
        )
    };
    let csv = "n,serial,name,a,goal\n".to_owned() + &(0..40).map(row).collect::<String>();
    let problem = problem("goal :- a.", &csv);
    assert_eq!(problem.warnings().len(), 3, "{:?}", problem.warnings());
    assert!(
        refine(&problem)
            .network()
            .features()
            .iter()
            .all(|feature| feature.column == "a")
    );
}

#[test]
fn the_smallest_problems_give_an_answer() {
    for (theory, csv) in [
        ("goal.", "goal\n0\n1\n0\n"),
        ("goal :- a.", "a,goal\n1,0\n"),
        ("k=x :- a.", "a,k\n0,x\n0,x\n1,x\n"),
        ("k=x :- n > 1.", "n,k\n,y\n,z\n,y\n"),
        ("k=x :- a. k=y :- not(a).", "a,k\n0,x\n1,y\n1,y\n"),
    ] {
        let problem = problem(theory, csv);
        let all = Split::drawn(problem.rows(), 0, &mut stream(1, 0, "test")).held_out;
        let answered = problem.confusion(refine(&problem).network(), &all).unwrap();
        assert_eq!(answered.rows(), problem.rows());
        let folds = problem.cross_validate(10, &Params::default(), 1, || ());
        assert_eq!(folds.is_ok(), problem.rows() > 1, "{theory}");
    }
}

#[test]
fn a_graded_model_reloads_explains_itself_and_agrees_with_its_rules() {
    let (problem, refined) = graded_model();
    let (agreeing, rows) = refined.agreement().unwrap();
    assert!(rows == 200 && agreeing >= 185, "{agreeing}");
    let all = Split::drawn(200, 0, &mut stream(1, 0, "test"));
    let alone = problem.test(
        Method::TheoryAlone,
        &all,
        &Params::default(),
        &mut stream(1, 0, "test"),
    );
    assert!(
        problem
            .confusion(refined.network(), &all.held_out)
            .unwrap()
            .errors()
            < alone.unwrap().errors()
    );

    let model = Model::from(refined);
    assert!(model.for_practice().unwrap_err().cause.contains("graded"));
    let loaded = Model::load(&model.to_ron()).unwrap();
    let csv = graded(0).sample(200, Noise::default(), &mut stream(2, 0, "rows"));
    let table = Table::read(csv.as_bytes()).unwrap();
    let rows = table.truths(loaded.features()).unwrap();
    let predictions = loaded.predict(rows.view());
    assert_eq!(predictions, model.predict(rows.view()));

    let Network::Graded(network) = loaded.network() else {
        panic!("the model should still be graded");
    };
    let rule_rows = table.truths(loaded.theory().features()).unwrap();
    let mut agreeing = 0;
    for ((row, rule_row), prediction) in rows
        .rows()
        .into_iter()
        .zip(rule_rows.rows())
        .zip(predictions)
    {
        let explanation = network.explain(&row.to_vec());
        assert_eq!(explanation.prediction, prediction);
        assert!(!explanation.kept.is_empty());
        assert_eq!(
            network.trace(&row.to_vec()).ncols(),
            network.diagram().units.len()
        );
        agreeing +=
            usize::from(prediction.holds == Some(loaded.theory().answer(&rule_row.to_vec())));
    }
    assert!(agreeing >= 175, "{agreeing} of 200 new rows");
}

#[test]
fn a_damaged_graded_model_is_refused() {
    let text = Model::from(graded_model().1).to_ron();
    for (part, damaged) in [
        ("(Input(", "(Input(9999"),
        ("(Unit(", "(Unit(9999"),
        ("outputs: [", "outputs: [0, "),
        ("shares: [", "shares: [0.5, "),
        ("start: [", "start: [1.0, "),
        ("feedback: 0.02", "feedback: NaN"),
        ("names: [", "names: [\"more\", "),
    ] {
        assert!(text.contains(part), "{part}");
        let error = Model::load(&text.replacen(part, damaged, 1)).unwrap_err();
        assert!(error.cause.contains("damaged"), "{error}");
    }
}
