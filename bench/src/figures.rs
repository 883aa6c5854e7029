//! Medians, ratios and targets.

use serde_json::json;

#[derive(Debug, Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub struct Row {
    pub work: String,
    pub unit: &'static str,
    /// One figure for each round.
    pub ours: Vec<f64>,
    /// What it is compared with, in the same rounds.
    pub beside: Option<(String, Vec<f64>)>,
    pub target: Option<Target>,
}

fn median(figures: &[f64]) -> f64 {
    let mut sorted = figures.to_vec();
    sorted.sort_by(f64::total_cmp);
    f64::midpoint(sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2])
}

fn spell(figures: &[f64], unit: &str) -> String {
    let median = median(figures);
    let decimals = if median < 1.0 { 2 } else { usize::from(median < 100.0) };
    let (least, most) = figures.iter().fold((median, median), |(least, most), it| (least.min(*it), most.max(*it)));
    let spread = if figures.len() > 1 { format!(" ({least:.decimals$} to {most:.decimals$})") } else { String::new() };
    format!("{median:.decimals$}{unit}{spread}")
}

impl Row {
    pub fn alone(work: impl Into<String>, unit: &'static str, ours: Vec<f64>) -> Self {
        Self { work: work.into(), unit, ours, beside: None, target: None }
    }

    pub fn beside(self, what: impl Into<String>, figures: Vec<f64>, target: Option<Target>) -> Self {
        Self { beside: Some((what.into(), figures)), target, ..self }
    }

    fn ratio(&self) -> Option<f64> {
        self.beside.as_ref().map(|(_, theirs)| median(&self.ours) / median(theirs))
    }

    /// The target's figure, and whether it is met. Without a comparison the target is for the median itself.
    fn verdict(&self) -> Option<(f64, bool)> {
        let figure = self.ratio().unwrap_or(median(&self.ours));
        self.target.map(|target| match target {
            Target::AtLeast(least) => (least, figure >= least),
            Target::AtMost(most) => (most, figure <= most),
        })
    }

    fn line(&self) -> String {
        let beside = self.beside.as_ref().map(|(what, theirs)| format!("{what}: {}", spell(theirs, self.unit)));
        let ratio = self.ratio().map(|ratio| format!("{ratio:.*}", if ratio < 0.1 { 4 } else { 2 }));
        let verdict = self.verdict().map(|(target, met)| {
            let sign = if matches!(self.target, Some(Target::AtLeast(_))) { '≥' } else { '≤' };
            format!("{sign} {target}, {}", if met { "met" } else { "missed" })
        });
        let cells = [Some(self.work.clone()), Some(spell(&self.ours, self.unit)), beside, ratio, verdict];
        format!("| {} |", cells.map(Option::unwrap_or_default).join(" | "))
    }
}

/// As a Markdown table, or as JSON of the rows that have a target.
pub fn print(rows: &[Row], as_json: bool) {
    if as_json {
        let object = |row: &Row| {
            let (target, met) = row.verdict()?;
            Some(json!({"work": row.work, "ratio": row.ratio(), "target": target, "met": met}))
        };
        return println!("{:#}", json!(Vec::from_iter(rows.iter().filter_map(object))));
    }
    println!("| work | Evenkeel | beside | ratio | target |\n|{}", " --- |".repeat(5));
    rows.iter().for_each(|row| println!("{}", row.line()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_compares_medians_with_its_target() {
        let row =
            |target| Row::alone("Drain", "/s", vec![900.0, 100.0, 200.0]).beside("peer", vec![300.0, 500.0], target);
        assert_eq!(
            row(Some(Target::AtLeast(0.9))).line(),
            "| Drain | 200/s (100 to 900) | peer: 400/s (300 to 500) | 0.50 | ≥ 0.9, missed |"
        );
        assert_eq!(row(Some(Target::AtMost(0.5))).verdict(), Some((0.5, true)));
    }
}
