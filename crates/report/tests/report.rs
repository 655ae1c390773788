//! Every picture is sound XML in which names are text, whatever the data.

use report::*;

const NAME: &str = "<b x=\"&\u{1}";
const SHOWN: &str = "<b x=\"&\u{fffd}";

fn line_plot(points: &[(f64, f64)]) -> Svg {
    let points = points.iter().map(|&(x, y)| Point {
        x,
        y,
        interval: Some((y, y)),
        spread: None,
    });
    let lines = vec![Line {
        name: NAME.into(),
        points: points.collect(),
    }];
    LinePlot {
        x_label: NAME.into(),
        y_label: NAME.into(),
        scale: Scale::Numeric,
        lines,
        marks: vec![],
    }
    .draw()
}

fn network() -> Svg {
    let units = [0, 0, 4, 9].map(|layer| Unit {
        name: NAME.into(),
        layer,
        kind: "Hidden",
    });
    let links = [
        (0, 2, LinkKind::Excites),
        (1, 3, LinkKind::Excites),
        (0, 1, LinkKind::Inhibits),
        (0, 3, LinkKind::Learned),
    ];
    let links = links.map(|(from, to, kind)| Link { from, to, kind });
    let frames = [0.0, 0.0, 1.0].map(|level| Frame {
        caption: NAME.into(),
        outputs: vec![level; 4],
        strengths: vec![level; 4],
    });
    NetworkPicture::new(units.into(), links.into(), "bypass").draw(&frames)
}

fn pictures() -> Vec<Svg> {
    let name = || NAME.to_owned();
    let slots = vec![Slot {
        symbol: name(),
        change: name(),
    }];
    let life = Life {
        name: name(),
        recruited: 1,
        promoted: Some(2),
        ended: Some((3, "killed")),
    };
    let rows = vec![(name(), vec![Some(1.0), None])];
    vec![
        line_plot(&[]),
        line_plot(&[(3.0, 0.0)]),
        line_plot(&[(0.0, -1e300), (1e-300, 2.0), (1e300, 1e300)]),
        network(),
        Derivation {
            steps: vec![DerivationStep {
                unit: name(),
                slots,
            }],
            result: vec![],
        }
        .draw(),
        LifePlot {
            lives: vec![life],
            now: 0,
        }
        .draw(),
        HeatMap {
            value_label: name(),
            x_label: name(),
            y_label: name(),
            columns: vec![name(); 2],
            rows,
        }
        .draw(),
    ]
}

fn texts(svg: &Svg) -> Vec<String> {
    let document = roxmltree::Document::parse(svg.text()).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    texts
        .filter_map(|node| Some(node.text()?.trim().to_owned()))
        .collect()
}

#[test]
fn names_stay_text_in_every_picture() {
    for svg in pictures() {
        assert!(
            texts(&svg).iter().any(|text| text == SHOWN),
            "{}",
            svg.text()
        );
    }
}

#[test]
fn names_stay_text_in_a_page() {
    let name = || NAME.to_owned();
    let cells = vec![
        Cell::Text(name()),
        Cell::Code(name()),
        Cell::Figure(name(), name()),
        Cell::Link(name()),
    ];
    let table = Block::Table(Table {
        caption: name(),
        columns: vec![name(); 4],
        rows: vec![cells],
    });
    let figures = Block::Beside(
        pictures()
            .into_iter()
            .map(|svg| Block::figure("f", NAME, svg))
            .collect(),
    );
    let page = Page {
        title: name(),
        blocks: vec![
            Block::Subheading {
                id: name(),
                text: name(),
            },
            Block::Code(name()),
            table,
            figures,
        ],
    };
    assert_eq!(page.figures().len(), 7);
    assert!(!page.html().contains("<b ") && !page.html().contains("x=\"&"));
}

#[test]
fn crowded_values_get_a_logarithmic_axis() {
    let is_log = |xs: [f64; 4]| {
        texts(&line_plot(&xs.map(|x| (x, 1.0))))
            .iter()
            .any(|text| text.ends_with("(log scale)"))
    };
    assert!(is_log([0.0, 10.0, 100.0, 1000.0]));
    assert!(!is_log([0.0, 50.0, 100.0, 200.0]));
}

#[test]
fn a_slider_is_given_only_the_changes() {
    let expected = "0 fill:rgb(62,76,94);color:#f0f4f8|2 fill:rgb(255,214,84);color:#1f2933";
    assert_eq!(network().text().matches(expected).count(), 4);
}
