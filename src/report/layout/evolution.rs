use crate::commands::Evolution;
use crate::report::document::{Detail, Document, Figure, Grid, Layout, Table, Triangle};
use crate::report::population;
use crate::report::words::{self, percent};

const MOST_IN_GRID: usize = 150;
/// The path in the triangle looks smooth with so many steps.
const TRIANGLE_STEPS: usize = 2_000;

impl Layout for Evolution {
    fn lay_out(&self, document: &mut Document) {
        (document.title, document.command) = ("Which strategy survives?".into(), self.command.clone());
        document.answer(population::verdict(self)).say(population::equilibrium(self));
        document.say_each(population::resistance(self));
        document.signpost("Shares over time").gap();
        document.figure(Figure::Shares(population::series(&self.players, &self.trajectory)));
        let order = population::by_presence(&self.trajectory);
        document.gap().table(shares(self, &order));
        if self.players.len() == 3 && document.shows(Detail::Illustrated) {
            triangle(self, document);
        }
        if let Some(fixation) = &self.fixation {
            grid(self, &order, fixation, document.heading(population::fixation_title(self)));
        }
        if self.fixation.is_none() || document.shows(Detail::All) {
            grid(
                self,
                &order,
                &self.payoffs,
                document.heading("What the row earns a round against the column"),
            );
        }
        document.gap().aside(format!("{}. {}", population::setup(self), population::method(self)));
        document.forfeits(&self.forfeits).left_out(&self.left_out);
    }
}

fn shares(found: &Evolution, order: &[usize]) -> impl Into<Table> {
    let (start, end) = (&found.trajectory[0], &found.trajectory[found.trajectory.len() - 1]);
    Table::of((1..).zip(order.iter().copied()))
        .number("#", |&(number, _): &(usize, _)| number)
        .text("player", |&(_, player)| &found.players[player])
        .number("start", |&(_, player)| percent(start[player]))
        .minor()
        .number("end", |&(_, player)| percent(end[player]))
        .number("on average", |&(_, player)| percent(population::mean_share(&found.trajectory, player)))
        .number("equilibrium", |&(_, player)| percent(found.equilibrium[&found.players[player]]))
}

fn triangle(found: &Evolution, document: &mut Document) {
    document.heading("The triangle").aside(
        "A point is a population, and the nearer a corner, the larger that player's share. It starts at the dot; the \
         ring is the equilibrium.",
    );
    document.figure(Figure::Triangle(Triangle {
        names: found.players.clone(),
        path: found.in_finer_steps(TRIANGLE_STEPS).unwrap_or_else(|| found.trajectory.clone()),
        equilibrium: found.players.iter().map(|name| found.equilibrium[name]).collect(),
    }));
}

fn grid(found: &Evolution, order: &[usize], numbers: &[Vec<f64>], document: &mut Document) {
    if order.len() > MOST_IN_GRID {
        document.say("There are too many players for a table here; the JSON has it.");
        return;
    }
    let row = |&row: &usize| order.iter().map(|&column| Some(numbers[row][column])).collect();
    document.figure(Figure::Grid(Grid {
        names: order.iter().map(|&player| found.players[player].clone()).collect(),
        numbers: order.iter().map(row).collect(),
        format: words::significant,
        rounds: None,
        anchors: Vec::new(),
    }));
}
