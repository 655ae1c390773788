//! Prints a page in which a slider lights a small network.

use report::{Block, Frame, Link, LinkKind, NetworkPicture, Page, Unit};

fn main() {
    let units = [
        ("light", 0, "Input"),
        ("handle", 0, "Input"),
        ("liftable", 1, "Output"),
    ];
    let units = units.map(|(name, layer, kind)| Unit {
        name: name.into(),
        layer,
        kind,
    });
    let links = [0, 1].map(|from| Link {
        from,
        to: 2,
        kind: LinkKind::Excites,
    });
    let frames = [0.0, 0.5, 1.0].map(|output| Frame {
        caption: format!("The output is {output}"),
        outputs: vec![1.0, 1.0, output],
        strengths: vec![0.5; 2],
    });
    let svg = NetworkPicture::new(units.into(), links.into(), "learned").draw(&frames);
    let blocks = vec![Block::figure("liftable", "A conjunction.", svg)];
    print!(
        "{}",
        Page {
            title: "A small network".into(),
            blocks
        }
        .html()
    );
}
