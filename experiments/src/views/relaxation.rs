//! An ILπ network relaxing on one row, before and after practice: Katz's Figures 1 and 2.

use std::collections::{BTreeMap, HashMap};

use ilpi::refine::Network;
use ilpi::{Compiled, UnitKind};
use report::{Block, Frame, Link, LinkKind, NetworkPicture, Page, Unit};
use study::{Inputs, Trial};

use super::focus::Scene;
use crate::procedures::practice::Practice;

/// A learned weight under this share of the strongest is not drawn.
const FAINT_SHARE: f64 = 0.05;
const PLAIN_STRENGTH: f64 = 0.25;
const MAX_STAGES: usize = 8;

impl Scene {
    fn after_practice(network: &Compiled, row: &[bool]) -> Self {
        Self::of_compiled(
            format!("After {} presentations", network.presentations()),
            network,
            row,
        )
    }

    fn of_compiled(title: impl Into<String>, network: &Compiled, row: &[bool]) -> Self {
        Self {
            title: title.into(),
            diagram: network.diagram(),
            trace: network.trace(row),
        }
    }
}

/// The page of `ilpi explain --html`. A practised network is shown without its practice too.
pub fn page(title: &str, account: &str, network: Network, row: &[bool]) -> anyhow::Result<Page> {
    let scenes = match network {
        Network::Graded(network) => {
            let (diagram, trace) = (network.diagram(), network.trace(row));
            vec![Scene {
                title: "Relaxing".into(),
                diagram,
                trace,
            }]
        }
        Network::Crisp(network) if network.presentations() == 0 => {
            vec![Scene::of_compiled("Relaxing", network, row)]
        }
        Network::Crisp(network) => {
            let unpractised = Compiled::new(network.theory().clone(), network.params())?;
            vec![
                Scene::of_compiled("Before practice", &unpractised, row),
                Scene::after_practice(network, row),
            ]
        }
    };
    let blocks = vec![
        Block::Beside(blocks(&scenes, "network", "The network on this row.")),
        Block::Heading("The explanation".into()),
        Block::Code(account.to_owned()),
    ];
    Ok(Page {
        title: title.to_owned(),
        blocks,
    })
}

/// The first trial of `practice`, on the positive row with the most features.
pub fn of_practice(
    practice: &Practice,
    inputs: &Inputs,
    seed: u64,
    name: &str,
    title: &str,
) -> anyhow::Result<Vec<Block>> {
    let course = practice.course(inputs)?;
    let is_positive = |row: &[bool]| !course.network.theory().answer(row).is_empty();
    let rows = course.test.rows().into_iter().map(|row| row.to_vec());
    let row = rows.min_by_key(|row| {
        (
            !is_positive(row),
            row.iter().filter(|&&truth| !truth).count(),
        )
    });
    let Some(row) = row else {
        return Ok(Vec::new());
    };
    let mut scenes = vec![Scene::of_compiled("Before practice", &course.network, &row)];
    course.run(&mut Trial::new(seed, 0), |_, stage| {
        if stage.network.presentations() > 0 {
            scenes.truncate(MAX_STAGES);
            scenes.push(Scene::after_practice(&stage.network, &row));
        }
    });
    Ok(blocks(&scenes, name, title))
}

/// A slider through the cycles of the first and last of the `scenes`, and the states that matter.
fn blocks(scenes: &[Scene], name: &str, title: &str) -> Vec<Block> {
    let (first, last) = (&scenes[0], &scenes[scenes.len() - 1]);
    let cast = Cast::new(first, last);
    let mut frames = Vec::new();
    let mut panels = Vec::new();
    for (index, scene) in scenes.iter().enumerate() {
        let is_shown_whole = index == 0 || index + 1 == scenes.len();
        frames.extend(cast.frames(
            scene,
            last,
            if is_shown_whole {
                0
            } else {
                scene.last_cycle()
            },
        ));
        if index == 0 {
            panels.push(("a", "A. Before relaxation.".to_owned(), 0));
            panels.push((
                "b",
                format!("B. After relaxation, at cycle {}.", first.last_cycle()),
                frames.len() - 1,
            ));
        }
    }
    if scenes.len() > 1 {
        let caption = format!("C. {}: relaxed at cycle {}.", last.title, last.last_cycle());
        panels.push(("c", caption, frames.len() - 1));
    }

    let (shown, all) = (cast.units.len(), last.diagram.units.len());
    let picture = cast.picture(last);
    let caption = format!(
        "{title} Move the slider through the cycles. Drawn are the {shown} of its {all} units that matter most for this row."
    );
    let panel = |(letter, caption, frame)| {
        Block::figure(
            format!("{name}-{letter}"),
            caption,
            picture.draw(&frames[frame..=frame]),
        )
    };
    let panels: Vec<_> = panels.into_iter().map(panel).collect();
    [Block::figure(name, caption, picture.draw(&frames))]
        .into_iter()
        .chain(panels)
        .collect()
}

/// The units and links that are drawn. Practice renumbers units, so they are known by name.
struct Cast {
    units: Vec<ilpi::Unit>,
    links: Vec<Link>,
}

impl Cast {
    fn new(first: &Scene, last: &Scene) -> Self {
        let (focus, paths) = first.focus();
        let recruits = last.recruits().map(|unit| &last.diagram.units[unit]);
        let units = focus
            .iter()
            .map(|&unit| &first.diagram.units[unit])
            .chain(recruits)
            .cloned()
            .collect();
        let mut cast = Self {
            units,
            links: Vec::new(),
        };

        let mut links = BTreeMap::new();
        let kind = |link: &ilpi::Link| match (link.weight < 0.0, link.bypass) {
            (true, _) => LinkKind::Inhibits,
            (false, true) => LinkKind::Learned,
            (false, false) => LinkKind::Excites,
        };
        let places = cast.places(first);
        links.extend(
            paths
                .iter()
                .map(|link| ((places[&link.from], places[&link.to]), kind(link))),
        );
        for (ends, link) in cast.links_in(last) {
            let (from, to) = (&cast.units[ends.0], &cast.units[ends.1]);
            let is_rivalry =
                !link.bypass && link.weight < 0.0 && from.level == to.level && ends.0 != ends.1;
            let is_short_cut = link.bypass && link.weight > 0.0 && from.level < to.level;
            if is_rivalry
                || (is_short_cut && matches!(to.kind, UnitKind::Output | UnitKind::Recruit))
            {
                links.entry(ends).or_insert(kind(link));
            }
        }
        cast.links = links
            .into_iter()
            .map(|((from, to), kind)| Link { from, to, kind })
            .collect();
        cast
    }

    /// For each unit of the scene that is drawn, its place in the cast.
    fn places(&self, scene: &Scene) -> HashMap<usize, usize> {
        let place = |unit| self.units.iter().position(|known| known == unit);
        scene
            .diagram
            .units
            .iter()
            .enumerate()
            .filter_map(|(index, unit)| Some((index, place(unit)?)))
            .collect()
    }

    /// The scene's links between units of the cast, from the lower unit to the higher.
    fn links_in<'a>(&self, scene: &'a Scene) -> BTreeMap<(usize, usize), &'a ilpi::Link> {
        let places = self.places(scene);
        let ends = |link: &'a ilpi::Link| {
            let (from, to) = (*places.get(&link.from)?, *places.get(&link.to)?);
            let is_reversed = link.symmetric && self.units[from].level > self.units[to].level;
            Some((if is_reversed { (to, from) } else { (from, to) }, link))
        };
        scene.diagram.links.iter().filter_map(ends).collect()
    }

    fn picture(&self, last: &Scene) -> NetworkPicture {
        let hidden = self
            .units
            .iter()
            .filter(|unit| unit.kind == UnitKind::Hidden);
        let top = hidden.map(|unit| unit.level).max();
        let has_buffers = last
            .diagram
            .units
            .iter()
            .any(|unit| unit.kind == UnitKind::Buffer);
        let units = self.units.iter().map(|unit| {
            let (name, layer, kind) = match unit.kind {
                UnitKind::Input => (
                    if has_buffers { "" } else { &unit.name },
                    unit.level,
                    "Input",
                ),
                UnitKind::Buffer => (unit.name.as_str(), unit.level, "Input buffer"),
                UnitKind::Output => (
                    unit.name.trim_start_matches("output "),
                    usize::MAX,
                    "Output",
                ),
                UnitKind::Recruit => (unit.name.as_str(), top.unwrap_or(unit.level), "Hidden"),
                UnitKind::Hidden | UnitKind::Control => (unit.name.as_str(), unit.level, "Hidden"),
            };
            Unit {
                name: name.to_owned(),
                layer,
                kind,
            }
        });
        NetworkPicture::new(
            units.collect(),
            self.links.clone(),
            if has_buffers { "bypass" } else { "added" },
        )
    }

    /// The scene from `first_cycle` on, with learned weights on the scale of the `last` scene's.
    fn frames(&self, scene: &Scene, last: &Scene, first_cycle: usize) -> Vec<Frame> {
        let is_recruited = |link: &Link| {
            [link.from, link.to]
                .iter()
                .any(|&unit| self.units[unit].kind == UnitKind::Recruit)
        };
        let (present, learned) = (self.links_in(scene), self.links_in(last));
        let plastic = self.links.iter().filter(|link| !is_recruited(link));
        let sizes =
            plastic.filter_map(|link| Some(learned.get(&(link.from, link.to))?.learned.abs()));
        let strongest = sizes.fold(f64::MIN_POSITIVE, f64::max);
        let strength = |link: &Link| match present.get(&(link.from, link.to)) {
            None => 0.0,
            Some(_) if is_recruited(link) => 2.0 * PLAIN_STRENGTH,
            Some(found) => match (
                found.learned * found.weight.signum() / strongest,
                found.bypass,
            ) {
                (share, true) => {
                    if share < FAINT_SHARE {
                        0.0
                    } else {
                        0.7 * share
                    }
                }
                (share, false) => {
                    (PLAIN_STRENGTH + (1.0 - PLAIN_STRENGTH) * share).max(FAINT_SHARE)
                }
            },
        };
        let strengths: Vec<_> = self
            .links
            .iter()
            .map(|link| strength(link) as f32)
            .collect();
        let places = self.places(scene);
        let frame = |cycle| {
            let mut outputs = vec![0.0; self.units.len()];
            places
                .iter()
                .for_each(|(&unit, &place)| outputs[place] = scene.trace[(cycle, unit)]);
            let caption = format!("{}: cycle {cycle} of {}", scene.title, scene.last_cycle());
            Frame {
                caption,
                outputs,
                strengths: strengths.clone(),
            }
        };
        (first_cycle..=scene.last_cycle()).map(frame).collect()
    }
}
