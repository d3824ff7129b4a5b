//! Columns aligned as kubectl aligns them.

use super::printable;

/// A table that can be printed a few rows at a time. Columns widen as needed and never shrink. The last column is not
/// padded, so it can hold long text.
pub struct Table<const N: usize> {
    /// `None` once the heading has been printed.
    heading: Option<[String; N]>,
    widths: [usize; N],
}

impl<const N: usize> Table<N> {
    pub fn new(heading: [&str; N]) -> Self {
        Self { heading: Some(heading.map(str::to_owned)), widths: [0; N] }
    }

    /// Formats further rows. The heading is included before the table's first row.
    pub fn lines(&mut self, rows: Vec<[String; N]>) -> String {
        let rows: Vec<_> = self.heading.take_if(|_| !rows.is_empty()).into_iter().chain(rows).collect();
        for row in &rows {
            for (cell, width) in row.iter().zip(&mut self.widths) {
                *width = cell.chars().count().clamp(*width, 200);
            }
        }
        let line = |row: &[String; N]| {
            let cells: Vec<_> =
                row.iter().zip(self.widths).map(|(cell, width)| format!("{:width$}", printable(cell))).collect();
            format!("{}\n", cells.join("   ").trim_end())
        };
        rows.iter().map(line).collect()
    }
}
