//! Generates the files in `examples/data`, but for the ten friends. All of them are made up.

mod accounts;
mod brains;
mod films;
mod members;
mod papers;
mod words;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, io};

/// Where the files go.
struct Folder(PathBuf);

impl Folder {
    /// Writes the lines in sorted order, which hides the order in which they were made.
    fn write(&self, file: &str, header: Option<&str>, mut lines: Vec<String>) -> io::Result<()> {
        lines.sort();
        let lines = header.into_iter().chain(lines.iter().map(String::as_str));
        fs::write(self.0.join(file), lines.flat_map(|line| [line, "\n"]).collect::<String>())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Folder(env::args().nth(1).unwrap_or(graphmate_examples::DATA.into()).into());
    accounts::write(&folder)?;
    films::write(&folder)?;
    brains::write(&folder)?;
    papers::write(&folder)?;
    members::write(&folder)?;
    println!("Wrote the example data to {}", folder.0.display());
    Ok(())
}
