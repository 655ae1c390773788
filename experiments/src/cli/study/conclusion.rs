//! What a run ends with: `claims.json`, the report and the claims table.

use std::fmt::{self, Display};
use std::fs;
use std::path::Path;

use anyhow::Result;
use report::Page;
use study::ClaimOutcome;
use textfile::disk;

use crate::cli::{Outcome, files};
use crate::views::article::{self, Finished};

/// Writes the claims and the report into `out`, and prints the verdicts.
pub(in crate::cli) fn conclude(
    out: &Path,
    title: &str,
    introduction: &str,
    finished: &[Finished],
) -> Result<Outcome> {
    let claims: Vec<_> = finished
        .iter()
        .flat_map(|finished| &finished.results.claims)
        .collect();
    disk::write(
        &out.join("claims.json"),
        serde_json::to_string_pretty(&claims)? + "\n",
    )?;
    let page = article::page(title, introduction, finished)?;
    save_figures(&page, &out.join("report-figures"))?;
    let report = out.join("report.html");
    disk::write(&report, page.html())?;

    if !claims.is_empty() {
        files::print(table(&claims))?;
    } else {
        std::io::copy(
            &mut files::open(&out.join("summary.csv"))?,
            &mut std::io::stdout().lock(),
        )?;
    }
    files::tell(format_args!("The report is {}", report.display()));
    let is_expected = claims.iter().all(|claim| claim.is_expected());
    Ok(if is_expected {
        Outcome::Done
    } else {
        Outcome::CheckFailed
    })
}

/// Saves the page's pictures, and deletes those of an earlier report.
fn save_figures(page: &Page, folder: &Path) -> Result<()> {
    let unwritable = |error| disk::unwritable(folder, error);
    fs::create_dir_all(folder).map_err(unwritable)?;
    for entry in folder.read_dir().map_err(unwritable)? {
        let path = entry.map_err(unwritable)?.path();
        if path.extension().is_some_and(|extension| extension == "svg") {
            fs::remove_file(path).map_err(unwritable)?;
        }
    }
    for (name, svg) in page.figures() {
        disk::write(&folder.join(format!("{name}.svg")), svg.text())?;
    }
    Ok(())
}

/// Each claim with its verdict, and under it the paper's figure and each measurement.
fn table(claims: &[&ClaimOutcome]) -> impl Display {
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
        writeln!(
            f,
            "{} Brackets hold 95 % intervals.",
            article::tally(claims)
        )
    })
}
