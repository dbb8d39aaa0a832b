//! A result, in each format that it has.

use std::ops::Deref;
use std::sync::Arc;

use pyo3::prelude::*;
use rps_lab::report::{Style, ToCsv, ToHtml, ToTable, write_json};
use serde::Serialize;

type Render = Box<dyn Fn() -> String + Send + Sync>;

/// A format is made only when it is asked for, since a large run's page takes seconds.
#[pyclass(frozen, module = "rps_lab._native")]
pub struct Rendering(Vec<(&'static str, Render)>);

#[pymethods]
impl Rendering {
    fn keys(&self) -> Vec<&'static str> {
        self.0.iter().map(|format| format.0).collect()
    }

    fn get(&self, py: Python<'_>, format: &str) -> Option<String> {
        py.detach(|| self.0.iter().find(|known| known.0 == format).map(|known| known.1()))
    }
}

pub fn json<T: Serialize + ?Sized>(result: &T) -> String {
    let mut bytes = Vec::new();
    write_json(result, &mut bytes).expect("memory takes any write");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A result with JSON and a table, which may gain other formats.
pub struct Formats<T: ?Sized> {
    result: Arc<dyn Deref<Target = T> + Send + Sync>,
    rendering: Rendering,
}

impl<T: Serialize + ToTable + Send + Sync + ?Sized + 'static> Formats<T> {
    pub fn of(result: impl Deref<Target = T> + Send + Sync + 'static) -> Self {
        let empty = Self { result: Arc::new(result), rendering: Rendering(Vec::new()) };
        empty.with("json", json::<T>).with("table", |result| result.to_table(Style::new()))
    }

    pub fn with(
        mut self,
        format: &'static str,
        render: impl Fn(&T) -> String + Send + Sync + 'static,
    ) -> Self {
        let result = self.result.clone();
        self.rendering.0.push((format, Box::new(move || render(&result))));
        self
    }

    pub fn csv(self) -> Self
    where
        T: ToCsv,
    {
        self.with("csv", T::to_csv)
    }

    pub fn html(self) -> Self
    where
        T: ToHtml,
    {
        self.with("html", T::to_html)
    }

    pub fn done(self) -> Rendering {
        self.rendering
    }
}
