//! The path of a population of three players, inside a triangle.

use maud::{Markup, html};
use rps_lab_core::text::printable;

use super::line_chart::thinned;
use crate::report::document::Triangle;
use crate::report::words::percent;

/// The first player is at the top, the second on the left and the third on the right.
pub fn draw(Triangle { names, path: trajectory, equilibrium }: &Triangle) -> Markup {
    let place = |shares: &[f64]| [500.0 * shares[0] + 1_000.0 * shares[2], 866.0 * (1.0 - shares[0])];
    let points = thinned(trajectory.len() - 1).map(|step| place(&trajectory[step]));
    let path: String = points.map(|[x, y]| format!("{x:.0},{y:.0} ")).collect();
    let mark = |class: &str, [x, y]: [f64; 2]| html! { circle class=(class) cx=(x.round()) cy=(y.round()) r="14" {} };
    let end = Vec::from_iter(trajectory.last().into_iter().flatten().map(|&share| percent(share))).join(", ");
    html! {
        figure.triangle {
            div { (printable(&names[0])) }
            svg viewBox="-20 -20 1040 906" role="img" aria-label=(format!("The population's path, which ends at {end}")) {
                polyline.line6 points="500,0 0,866 1000,866 500,0" {}
                polyline.line0 points=(path) {}
                (mark("ring", place(equilibrium)))
                (mark("dot", place(&trajectory[0])))
            }
            div.corners { span { (printable(&names[1])) } span { (printable(&names[2])) } }
        }
    }
}
