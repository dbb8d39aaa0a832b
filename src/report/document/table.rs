//! A table, built a column at a time so that a title stands beside the code for its cells.

use rps_lab_core::stats::Estimate;

pub struct Table {
    pub columns: Vec<Column>,
}

pub struct Column {
    pub title: String,
    /// What the title means, for where there is room to say it.
    pub meaning: Option<String>,
    /// Text stands on the left, and numbers on the right.
    pub is_text: bool,
    /// Whether a narrow screen can do without it.
    pub is_minor: bool,
    pub cells: Vec<Cell>,
}

pub enum Cell {
    Text(String),
    Link {
        text: String,
        anchor: String,
    },
    /// A share from 0 to 1, and its text.
    Share(f64, String),
    /// A picture of a figure that another column gives.
    Bar(Option<Estimate>),
}

impl Cell {
    /// `None` for a picture.
    pub fn text(&self) -> Option<&str> {
        match self {
            Cell::Text(text) | Cell::Link { text, .. } | Cell::Share(_, text) => Some(text),
            Cell::Bar(_) => None,
        }
    }
}

/// A table that still has its rows, so that columns can be added.
pub struct TableOf<Row> {
    rows: Vec<Row>,
    columns: Vec<Column>,
}

impl Table {
    pub fn of<Row>(rows: impl IntoIterator<Item = Row>) -> TableOf<Row> {
        TableOf { rows: rows.into_iter().collect(), columns: Vec::new() }
    }

    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }
}

impl<Row> TableOf<Row> {
    pub fn text<T: ToString>(self, title: &str, cell: impl Fn(&Row) -> T) -> Self {
        self.column(title, true, |row| Cell::Text(cell(row).to_string()))
    }

    pub fn number<T: ToString>(self, title: &str, cell: impl Fn(&Row) -> T) -> Self {
        self.column(title, false, |row| Cell::Text(cell(row).to_string()))
    }

    pub fn bars(self, estimate: impl Fn(&Row) -> Option<Estimate>) -> Self {
        self.column("", false, |row| Cell::Bar(estimate(row)))
    }

    pub fn column(mut self, title: &str, is_text: bool, cell: impl Fn(&Row) -> Cell) -> Self {
        let cells = self.rows.iter().map(cell).collect();
        self.columns.push(Column { title: title.into(), meaning: None, is_text, is_minor: false, cells });
        self
    }

    /// Marks the last column as one that a narrow screen can do without.
    pub fn minor(mut self) -> Self {
        self.columns.last_mut().into_iter().for_each(|column| column.is_minor = true);
        self
    }

    /// Says what the last column's title means.
    pub fn meaning(mut self, meaning: Option<String>) -> Self {
        if let Some(column) = self.columns.last_mut() {
            column.meaning = meaning;
        }
        self
    }

    /// Adds columns only if `is_wanted`.
    pub fn when(self, is_wanted: bool, add_columns: impl FnOnce(Self) -> Self) -> Self {
        if is_wanted { add_columns(self) } else { self }
    }
}

impl<Row> From<TableOf<Row>> for Table {
    fn from(table: TableOf<Row>) -> Self {
        Self { columns: table.columns }
    }
}
