//! The claims table, as text.

use std::fmt::{self, Display};

use study::ClaimOutcome;
use study::config::Verdict;

/// Each claim with its verdict, and under it the paper's figure and each measurement.
pub fn table(claims: &[&ClaimOutcome]) -> impl Display {
    fmt::from_fn(move |f| {
        let id_width = claims
            .iter()
            .map(|claim| claim.id.chars().count())
            .max()
            .unwrap_or(0);
        for claim in claims {
            let ClaimOutcome {
                id,
                trials,
                setting,
                source,
                paper,
                ..
            } = claim;
            let surprise = if claim.is_expected() {
                ""
            } else {
                "  <- NOT AS EXPECTED"
            };
            let verdict = claim.verdict.word();
            writeln!(
                f,
                "{id:id_width$}  {verdict:10}  {trials} trials  {setting}{surprise}"
            )?;
            writeln!(f, "    paper     {paper} ({source})")?;
            let width = claim
                .checks
                .iter()
                .map(|check| check.label.chars().count())
                .max()
                .unwrap_or(0);
            for (index, check) in claim.checks.iter().enumerate() {
                let lead = if index == 0 { "measured" } else { "" };
                let failure = if check.holds {
                    String::new()
                } else {
                    format!("  not {}", check.test)
                };
                writeln!(
                    f,
                    "    {lead:8}  {:width$}  {}{failure}",
                    check.label,
                    check.measured()
                )?;
            }
            writeln!(f)?;
        }
        let reproduced = claims
            .iter()
            .filter(|claim| claim.verdict == Verdict::Reproduced)
            .count();
        let surprises = claims.iter().filter(|claim| !claim.is_expected()).count();
        let differing = claims.len() - reproduced;
        writeln!(
            f,
            "Reproduced: {reproduced}. Differing: {differing}. Not as expected: {surprises}. Brackets hold 95 % intervals."
        )
    })
}
