//! How the commands that take recorded games read them.

use std::path::PathBuf;

use rps_lab::{Record, RecordLayout, Settings};

use super::failure::Failure;

#[derive(clap::Args)]
pub struct Layout {
    /// Other headers for game, round, player, move and their, as in move=choice,game=game_id
    #[arg(long, value_name = "NAME=HEADER", value_delimiter = ',', value_parser = column, help_heading = TABLES)]
    columns: Vec<(String, String)>,
    /// How rock, paper and scissors are written, if not by their names or first letters
    #[arg(long, value_name = "R,P,S", value_parser = codes, allow_hyphen_values = true, help_heading = TABLES)]
    codes: Option<[String; 3]>,
}

const TABLES: &str = "Tables of games";

fn column(text: &str) -> Result<(String, String), String> {
    let (name, header) = text.split_once('=').ok_or("expected NAME=HEADER, such as move=choice")?;
    Ok((name.into(), header.into()))
}

fn codes(text: &str) -> Result<[String; 3], String> {
    Vec::from_iter(text.split(',').map(String::from))
        .try_into()
        .map_err(|_| "expected three codes, such as 1,2,3".into())
}

impl Layout {
    pub fn is_given(&self) -> bool {
        !self.columns.is_empty() || self.codes.is_some()
    }

    pub fn read(&self, files: &[PathBuf], settings: &Settings) -> Result<Vec<Record>, Failure> {
        let mut layout = RecordLayout::new();
        for (name, header) in &self.columns {
            layout = layout.column(name, header)?;
        }
        if let Some(codes) = &self.codes {
            layout = layout.codes(codes.each_ref().map(String::as_str))?;
        }
        Ok(rps_lab::read_records(files, &layout, settings)?)
    }
}
