//! The page of `ilpi evaluate --html`.

use report::{Block, Cell, Line, LinePlot, Page, Point, Scale};

use super::article::measured;
use super::scores::{Rate, Scores};
use super::table;

const ERRORS: &str = "Errors (%)";

pub fn page(title: String, scores: &Scores) -> Page {
    let (rows, folds, seed) = (scores.rows, scores.folds, scores.seed);
    let methods = scores.methods.named().map(|(name, score)| {
        let Point { y, interval, .. } = point(0.0, &score.rate);
        vec![
            Cell::Text(name),
            Cell::Text(score.errors.to_string()),
            measured(y, interval),
        ]
    });
    let confusion = scores.confusion();
    let headings: Vec<_> = confusion[0].iter().map(String::as_str).collect();
    let counts = confusion[1..]
        .iter()
        .map(|row| row.iter().cloned().map(Cell::Text).collect());
    let blocks = vec![
        Block::Text(format!(
            "Each of the {rows} rows was held out once, in {folds} folds, with seed {seed}."
        )),
        table(
            "Errors on held-out rows",
            &["Method", "Errors", "Per cent, with its 95 % interval"],
            methods,
        ),
        Block::Beside(
            [comparison(scores)]
                .into_iter()
                .chain(curve(scores))
                .collect(),
        ),
        table("The refined network's answers", &headings, counts),
    ];
    Page { title, blocks }
}

fn point(
    x: f64,
    Rate {
        error_rate,
        interval: (low, high),
    }: &Rate,
) -> Point {
    Point {
        x,
        y: 100.0 * error_rate,
        interval: Some((100.0 * low, 100.0 * high)),
        spread: None,
    }
}

fn comparison(scores: &Scores) -> Block {
    let methods = (0..).zip(scores.methods.named());
    let (names, points) = methods
        .map(|(x, (name, score))| (name, point(f64::from(x), &score.rate)))
        .unzip();
    let lines = vec![Line {
        name: String::new(),
        points,
    }];
    let plot = LinePlot {
        x_label: "Method".into(),
        y_label: ERRORS.into(),
        scale: Scale::Named(names),
        lines,
        marks: Vec::new(),
    };
    Block::figure(
        "errors",
        "Errors on held-out rows, with Wilson's 95 % interval.",
        plot.draw(),
    )
}

fn curve(scores: &Scores) -> Option<Block> {
    let first = scores.curve.first()?;
    let mut lines: Vec<_> = first
        .methods
        .named()
        .map(|(name, _)| Line {
            name,
            points: Vec::new(),
        })
        .collect();
    for size in &scores.curve {
        for (line, (_, rate)) in lines.iter_mut().zip(size.methods.named()) {
            line.points.push(point(size.training_rows as f64, rate));
        }
    }
    let plot = LinePlot {
        x_label: "Training rows".into(),
        y_label: ERRORS.into(),
        scale: Scale::Numeric,
        lines,
        marks: Vec::new(),
    };
    let caption = format!(
        "The learning curve: errors on all other rows, over {} draws of the training rows.",
        first.repeats
    );
    Some(Block::figure("curve", caption, plot.draw()))
}
