//! The headline figures as an SVG of small bar charts, each with its own linear scale from zero.

use super::results::{Contestant, Measure, Results, Summary, figure};
use super::scenario::Scenario;

const PANELS: [(Scenario, Measure); 12] = [
    (Scenario::Lecture, Measure::MedianStartSeconds),
    (Scenario::Lecture, Measure::MedianLoginSeconds),
    (Scenario::Lecture, Measure::CpuSeconds),
    (Scenario::Lecture, Measure::ResidentMib),
    (Scenario::InstantLecture, Measure::MedianStartSeconds),
    (Scenario::Gate, Measure::RequestsPerCpuSecond),
    (Scenario::Notebooks, Measure::Seconds),
    (Scenario::Admission, Measure::RequestsPerCpuSecond),
    (Scenario::Notebooks, Measure::CpuSeconds),
    (Scenario::Notebooks, Measure::PeakMib),
    (Scenario::Life, Measure::CpuSeconds),
    (Scenario::Life, Measure::PeakMib),
];
const COLUMNS: usize = 2;
const PANEL_WIDTH: usize = 420;
const HEADING: usize = 52;
const ROW: usize = 22;
const BAR_START: f64 = 110.0;
const BAR_LENGTH: f64 = 230.0;

struct Panel<'a> {
    work: String,
    measure: Measure,
    bars: Vec<(&'a Contestant, Summary)>,
}

pub fn svg(results: &Results) -> String {
    let panels: Vec<_> = PANELS.iter().filter_map(|&(scenario, measure)| panel(results, scenario, measure)).collect();
    let mut body = String::new();
    let mut top = 0;
    for row in panels.chunks(COLUMNS) {
        for (column, panel) in row.iter().enumerate() {
            body += &format!("<g transform=\"translate({} {top})\">\n{}</g>\n", column * PANEL_WIDTH, panel.draw());
        }
        top += HEADING + ROW * row.iter().map(|panel| panel.bars.len()).max().unwrap_or(0);
    }
    let (width, height) = (COLUMNS * PANEL_WIDTH, top + 12);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="12" fill="#1f2328">
<rect width="{width}" height="{height}" fill="#fff"/>
{body}</svg>
"##
    )
}

fn panel(results: &Results, scenario: Scenario, measure: Measure) -> Option<Panel<'_>> {
    let bar = |contestant| Some((contestant, results.summary(scenario, contestant, measure)?));
    let bars: Vec<_> = results.contestants(scenario).into_iter().filter_map(bar).collect();
    (!bars.is_empty()).then(|| Panel { work: scenario.title(results.conditions.scale), measure, bars })
}

impl Panel<'_> {
    fn draw(&self) -> String {
        let longest = self.bars.iter().map(|(_, summary)| summary.max).fold(f64::MIN_POSITIVE, f64::max);
        let x = |value: f64| BAR_START + BAR_LENGTH * value / longest;
        let mut svg = format!(
            r##"<text x="16" y="26" font-weight="bold">{}</text>
<text x="16" y="42" fill="#59636e">{}</text>
"##,
            self.measure.title(),
            self.work
        );
        for (index, (contestant, summary)) in self.bars.iter().enumerate() {
            let top = HEADING + index * ROW;
            let (middle, baseline) = (top + 8, top + 12);
            let colour = match contestant {
                Contestant::Berth => "#0969da",
                Contestant::Floor => "#d1d9e0",
                Contestant::Peer(_) | Contestant::Jupyterhub => "#818b98",
            };
            let bound = if summary.lower_bound { "&gt; " } else { "" };
            let (length, min, max) = (x(summary.median) - BAR_START, x(summary.min), x(summary.max));
            svg += &format!(
                r##"<text x="16" y="{baseline}">{contestant}</text>
<rect x="{BAR_START}" y="{top}" width="{length:.1}" height="16" fill="{colour}"/>
<path d="M{min:.1} {middle}H{max:.1}" stroke="#1f2328"/>
<text x="{max:.1}" dx="6" y="{baseline}">{bound}{}</text>
"##,
                figure(summary.median)
            );
        }
        svg
    }
}
