//! A line chart. The drawing stretches to any width, and the labels are plain text that does not.

use maud::{Markup, html};

const SIZE: f64 = 1_000.0;

pub struct Chart {
    pub description: String,
    pub x_end: f64,
    pub y_range: [f64; 2],
    /// Values on the vertical axis, with their labels.
    pub y_ticks: Vec<(f64, String)>,
    pub x_labels: [String; 2],
    /// Each with its style's number.
    pub lines: Vec<(usize, Vec<(f64, f64)>)>,
}

impl Chart {
    pub fn draw(&self) -> Markup {
        let [low, high] = self.y_range;
        let from_top = |y: f64| (high - y) / (high - low);
        let path = |points: &[(f64, f64)]| -> String {
            points
                .iter()
                .map(|&(x, y)| format!("{:.0},{:.0} ", SIZE * x / self.x_end, SIZE * from_top(y)))
                .collect()
        };
        let widest_label = self.y_ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(0);
        html! {
            div.chart style=(format!("margin-left:{}ch", widest_label + 2)) {
                @for (y, label) in &self.y_ticks {
                    div.tick style=(format!("top:{:.1}%", 100.0 * from_top(*y))) { span { (label) } }
                }
                svg viewBox=(format!("0 0 {SIZE} {SIZE}")) preserveAspectRatio="none" role="img" aria-label=(self.description) {
                    @for (style, points) in &self.lines { polyline class=(format!("line{style}")) points=(path(points)) {} }
                }
                div.axis { span { (self.x_labels[0]) } span { (self.x_labels[1]) } }
            }
        }
    }
}
