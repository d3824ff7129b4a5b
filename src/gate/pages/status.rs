//! A workspace's state in HTML: in a line for a list, and in full for its own pages.

use maud::{Markup, html};

use super::explain::how_stopped;
use super::standing::{Shown, Standing};
use super::time;
use crate::framework::cause::Step;
use crate::framework::plan::StopCause;
use crate::gate::Gate;
use crate::k8s::details::Details;

impl Shown {
    /// Returns all that a list says of the state, besides its word.
    pub fn line(&self) -> Markup {
        html! {
            @if self.standing.is_off() { (self.last_stop()) } @else { (self.summary()) }
            " " (self.interruption()) " " (self.schedule())
        }
    }

    fn last_stop(&self) -> Markup {
        let since = self.workspace.stopped_since.map(|since| time::ago(since, self.now));
        html! {
            @match (how_stopped(&self.workspace), since) {
                (Some(how), Some(since)) => { (how) ", " (since) "." }
                (Some(how), None) => { (how) "." }
                (None, Some(since)) => { "It was stopped " (since) "." }
                (None, None) => {}
            }
        }
    }

    fn interruption(&self) -> Markup {
        let interruption = self.workspace.interruption.as_ref().filter(|_| self.standing == Standing::Running);
        html! {
            @if let Some(it) = interruption { (it.what_happened()) ". That was " (time::ago(it.time, self.now)) "." }
        }
    }

    /// Says when and why the workspace will be stopped.
    fn schedule(&self) -> Markup {
        let workspace = &self.workspace;
        let kept = workspace.kept_beyond(self.now).filter(|_| !self.standing.is_off());
        html! {
            @if let Some(until) = kept { "It is kept running until " (time::clock(until)) ", even if it is idle. " }
            @match (workspace.next_stop, workspace.max_run_time) {
                (Some(stop), _) if stop.cause == StopCause::MaxRunTime => {
                    "It will be stopped " (time::ahead(stop.time, self.now)) ", at its maximum run time."
                }
                (stop, limit) => {
                    @if let Some(stop) = stop.filter(|stop| self.standing == Standing::Running && Some(stop.time) > kept) {
                        "It will be stopped " (time::ahead(stop.time, self.now)) " unless it is used. "
                    }
                    @if let Some(limit) = limit { "Each run ends after " (time::length(limit)) ", even if it is busy." }
                }
            }
        }
    }

    fn steps(&self) -> Markup {
        let current = self.step();
        let first = if current <= Step::NewNode { current } else { Step::Node };
        html! {
            ol.steps {
                @for step in [first, Step::Volumes, Step::Image, Step::Server] {
                    li.done[step < current] aria-current=[(step == current).then_some("step")] {
                        (self.step_text(step))
                        @if step < current { span.unseen { ": done" } }
                    }
                }
            }
        }
    }
}

impl Gate {
    /// Returns the state with its cause. A screen reader announces each change of it.
    pub(super) fn status(&self, shown: &Shown) -> Markup {
        let workspace = &shown.workspace;
        let problem = shown.problem();
        html! {
            div #status role="status" {
                @match shown.standing {
                    Standing::Starting | Standing::Restarting => (shown.steps()),
                    Standing::Stopped => p { (shown.last_stop()) " Start it to go on." },
                    Standing::Stopping => p { (shown.last_stop()) " Its programs are ending." },
                    Standing::Deleting => p { (shown.summary()) },
                    Standing::Running | Standing::Failing | Standing::NotServed => {}
                }
                @if let Some(problem) = &problem {
                    div.callout.problem {
                        p { strong { (problem.what_happened) } }
                        p {
                            (problem.advice)
                            @if problem.advice.is_empty() { "Ask " } @else { " If you need help, ask " }
                            (self.whom_to_ask(shown.contact())) "."
                        }
                        @if let Some(details) = &workspace.details { (evidence(details)) }
                    }
                } @else if let Some(it) = workspace.interruption.as_ref().filter(|_| !workspace.is_stopped()) {
                    div.callout {
                        p { strong { (it.what_happened()) "." } " That was " (time::ago(it.time, shown.now)) "." }
                        p { "The programs that were running have ended. Files that you had saved on its disk are still there." }
                        (evidence(&it.details))
                    }
                }
                (shown.seat_notes())
                p.quiet { (shown.schedule()) }
            }
        }
    }
}

/// Returns what the server printed last, and the technical cause for whoever is asked to help.
fn evidence(details: &Details) -> Markup {
    html! {
        @if !details.last_lines.is_empty() {
            p.quiet { "Its last lines were:" }
            pre tabindex="0" { (details.last_lines) }
        }
        @if !details.problem.is_empty() {
            details { summary { "Details for whoever helps you" } p.lines { (details.problem) } }
        }
    }
}
