//! Probes: chunks that an experiment waits for.

use netcore::ParamError;
use rewrite::{ChunkInfo, Chunker, Rewriter, RuleSet, Symbol};
use serde::{Deserialize, Serialize};
use study::{Metric, Trial};
use textfile::did_you_mean;

/// The name of the metrics that stand for all probes together.
const ALL: &str = "all";

/// It holds when the network does each word in one firing, and has a chunk of these steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    name: String,
    /// Each word and its result.
    #[serde(default)]
    words: Vec<(String, String)>,
    /// The rules that an active chunk stands for, in order. Empty asks for no chunk.
    #[serde(default)]
    steps: Vec<String>,
}

/// A [`Probe`] with its words read.
pub struct Watched {
    name: String,
    words: Vec<[Vec<Symbol>; 2]>,
    steps: Vec<String>,
}

pub fn load(probes: &[Probe], rules: &RuleSet) -> Result<Vec<Watched>, ParamError> {
    let names = || rules.rules().iter().map(|rule| rule.name.as_str());
    let watched = probes.iter().enumerate().map(|(index, probe)| {
        let Probe { name, words, steps } = probe.clone();
        let unknown = steps.iter().find(|step| !names().any(|name| name == *step));
        let fault = if name == ALL || probes[..index].iter().any(|other| other.name == name) {
            "but that name is taken".to_owned()
        } else if words.is_empty() && steps.is_empty() {
            "which needs `words` or `steps`".to_owned()
        } else if let Some(step) = unknown {
            format!(
                "but no rule is called `{step}`{}",
                did_you_mean(step, names())
            )
        } else {
            let parse =
                |pair: (String, String)| [pair.0, pair.1].map(|w| rules.alphabet().parse(&w));
            let words = words.into_iter().map(parse).collect();
            return Ok(Watched { name, words, steps });
        };
        let (field, cause) = ("probes", format!("has `{name}`, {fault}"));
        Err(ParamError { field, cause })
    });
    watched.collect()
}

pub fn metrics(probes: &[Watched]) -> Vec<Metric> {
    let names = probes.iter().map(|probe| probe.name.as_str());
    let names = names.chain((!probes.is_empty()).then_some(ALL));
    let each = names.flat_map(|name| {
        [
            Metric::yes_no(name, format!("{name}: holds at the end")),
            Metric::yes_no(
                format!("{name}.formed"),
                format!("{name}: held at some time"),
            ),
            Metric::amount(
                format!("{name}.time"),
                format!("{name}: presentations until it held"),
            ),
        ]
    });
    let phases = probes.iter().map(|Watched { name, .. }| {
        Metric::yes_no(format!("{name}.phase"), format!("{name}: holds")).along("Phase")
    });
    each.chain(phases).collect()
}

/// Tests probes on a network, and lists its chunks only if one needs them.
struct Tester<'a> {
    chunker: &'a dyn Chunker,
    network: Box<dyn Rewriter + 'a>,
    chunks: Option<Vec<ChunkInfo>>,
}

impl<'a> Tester<'a> {
    fn new(chunker: &'a dyn Chunker) -> Self {
        Self {
            chunker,
            network: chunker.rewriter(),
            chunks: None,
        }
    }

    fn holds(&mut self, probe: &Watched) -> bool {
        let at_once = probe.words.iter().all(|[word, result]| {
            let mut word = word.clone();
            self.network.rewrite(&mut word, None) == Ok(1) && word == *result
        });
        if !at_once || probe.steps.is_empty() {
            return at_once;
        }
        let chunks = self.chunks.get_or_insert_with(|| self.chunker.chunks());
        (chunks.iter()).any(|chunk| chunk.withheld.is_none() && chunk.steps == probe.steps)
    }
}

/// Notes the probes that hold for the first time.
pub fn look(probes: &[Watched], chunker: &dyn Chunker, now: u64, formed: &mut [Option<u64>]) {
    let mut tester = None;
    for (probe, formed) in probes.iter().zip(formed).filter(|(_, at)| at.is_none()) {
        let tester = tester.get_or_insert_with(|| Tester::new(chunker));
        *formed = tester.holds(probe).then_some(now);
    }
}

pub fn record_phase(probes: &[Watched], chunker: &dyn Chunker, phase: u32, trial: &mut Trial) {
    let mut tester = Tester::new(chunker);
    for probe in probes {
        trial.record_at(&format!("{}.phase", probe.name), phase, tester.holds(probe));
    }
}

/// A probe that never held is given the whole training as its time.
pub fn record_end(
    probes: &[Watched],
    chunker: &dyn Chunker,
    formed: &[Option<u64>],
    now: u64,
    trial: &mut Trial,
) {
    let mut tester = Tester::new(chunker);
    let mut record = |name: &str, holds: bool, formed: Option<u64>| {
        trial.record(name, holds);
        trial.record(&format!("{name}.formed"), formed.is_some());
        trial.record(&format!("{name}.time"), formed.unwrap_or(now) as f64);
    };
    let (mut all_hold, mut all_formed) = (true, Some(0));
    for (probe, &formed) in probes.iter().zip(formed) {
        let holds = tester.holds(probe);
        record(&probe.name, holds, formed);
        all_hold &= holds;
        all_formed = all_formed.zip(formed).map(|(a, b)| a.max(b));
    }
    if !probes.is_empty() {
        record(ALL, all_hold, all_formed);
    }
}
