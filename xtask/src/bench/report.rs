//! The results as Markdown: the targets with their verdicts, then every contestant's figures.

use super::results::{Contestant, Results, Summary, figure};
use super::scenario::Scenario;
use super::targets::{self, Verdict};

pub fn markdown(results: &Results) -> String {
    let mut sections = vec![preamble(results), target_table(results)];
    sections.extend(results.scenarios().into_iter().map(|scenario| scenario_table(results, scenario)));
    sections.join("\n")
}

fn preamble(results: &Results) -> String {
    let conditions = &results.conditions;
    let mut text = format!(
        "Measured on {}. Figures are medians, with the lowest and highest run in brackets.\n",
        conditions.machine
    );
    if conditions.scale.0 != 1.0 {
        text += &format!("The targets are meant for the full size, and this is {} times that.\n", conditions.scale.0);
    }
    if !conditions.optimised_client {
        text += "The benchmark's own client was a debug build, which slows the floor most.\n";
    }
    text
}

fn target_table(results: &Results) -> String {
    let rows = targets::of(results).into_iter().map(|target| {
        let verdict = match target.verdict(results) {
            Verdict::Met => "yes",
            Verdict::Missed => "**no**",
            Verdict::Undecided => "undecided",
            Verdict::NotMeasured => "not measured",
        };
        vec![
            target.scenario.title(results.conditions.scale),
            target.measure.title().to_owned(),
            target.text.to_owned(),
            cell(target.limit(results)),
            cell(target.actual(results)),
            verdict.to_owned(),
        ]
    });
    table("Targets", &["Work", "Measure", "Target", "Limit", "berth", "Met"], rows)
}

fn scenario_table(results: &Results, scenario: Scenario) -> String {
    let measures = results.measures(scenario);
    let header: Vec<_> = ["", "Runs"].into_iter().chain(measures.iter().map(|measure| measure.title())).collect();
    let rows = results.contestants(scenario).into_iter().map(|contestant| {
        let figures = measures.iter().map(|&measure| cell(results.summary(scenario, contestant, measure)));
        [contestant.to_string(), runs(results, scenario, contestant)].into_iter().chain(figures).collect()
    });
    let mut text = table(&scenario.title(results.conditions.scale), &header, rows);
    if scenario == Scenario::Fairness {
        text += "\nThe time is the burst's. In the floor's row berth serves the single Notebooks, and the floor's client the burst.\n";
    }
    text
}

fn runs(results: &Results, scenario: Scenario, contestant: &Contestant) -> String {
    let runs = results.runs(scenario, contestant);
    let unfinished: Vec<_> =
        runs.iter().filter_map(|run| run.unfinished).map(|cut| format!("{} of {}", cut.done, cut.of)).collect();
    if unfinished.is_empty() {
        runs.len().to_string()
    } else {
        format!("{} ({} cut short: {} done)", runs.len(), unfinished.len(), unfinished.join(", "))
    }
}

fn cell(summary: Option<Summary>) -> String {
    let Some(summary) = summary else { return "–".to_owned() };
    let bound = if summary.lower_bound { "more than " } else { "" };
    let (min, max) = (figure(summary.min), figure(summary.max));
    let spread = if min == max { String::new() } else { format!(" ({min}–{max})") };
    format!("{bound}{}{spread}", figure(summary.median))
}

fn table(title: &str, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows.map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("## {title}\n\n| {} |\n|{}\n{rows}", header.join(" | "), "---|".repeat(header.len()))
}
