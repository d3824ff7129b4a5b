//! Follows a log file as it grows, and reads each byte once.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result};

/// The part of a log that was written after a certain moment.
#[derive(Debug)]
pub struct Tail {
    file: File,
    /// The start of a line whose end has not been written yet.
    unfinished: Vec<u8>,
}

impl Tail {
    /// Starts at the first line of `log`.
    pub fn from_start(log: &Path) -> Result<Self> {
        let file = File::open(log).with_context(|| format!("opening {}", log.display()))?;
        Ok(Self { file, unfinished: Vec::new() })
    }

    /// Starts at the present end of `log`, which may be in the middle of a line.
    pub fn from_end(log: &Path) -> Result<Self> {
        let mut tail = Self::from_start(log)?;
        tail.file.seek(SeekFrom::End(0))?;
        Ok(tail)
    }

    /// Returns the lines that have been finished since the last call.
    pub fn new_lines(&mut self) -> Result<Vec<String>> {
        self.file.read_to_end(&mut self.unfinished)?;
        let end = self.unfinished.iter().rposition(|byte| *byte == b'\n').map_or(0, |newline| newline + 1);
        let finished: Vec<u8> = self.unfinished.drain(..end).collect();
        Ok(String::from_utf8_lossy(&finished).lines().map(str::to_owned).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::testbed::Scratch;

    #[test]
    fn each_new_line_is_returned_once_and_only_when_it_is_whole() {
        let scratch = Scratch::new().unwrap();
        let path = scratch.write("log", "old\n").unwrap();
        let mut tail = Tail::from_end(&path).unwrap();
        let mut log = File::options().append(true).open(&path).unwrap();
        write!(log, "one\ntw").unwrap();
        assert_eq!(tail.new_lines().unwrap(), ["one"]);
        writeln!(log, "o").unwrap();
        assert_eq!(tail.new_lines().unwrap(), ["two"]);
        assert!(tail.new_lines().unwrap().is_empty());
    }
}
