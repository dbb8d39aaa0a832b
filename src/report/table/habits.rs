use rps_lab_core::text::counted;
use rps_lab_records::{ENOUGH_REACTIONS, Habit, Habits};

use super::Page;
use crate::report::{Style, ToTable};

impl ToTable for Habits {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        if self.reactions == 0 {
            page.say("Too few rounds to say anything of your habits.");
            return page.text;
        }
        page.heading("Your habits");
        for habit in &self.after {
            page.bullet(&describe(habit));
        }
        let share = 100 * self.agreeing / self.reactions;
        page.say(&format!(
            "The nearest classic strategy is {}: it fits {share}% of your moves, where chance fits 33%.",
            self.nearest
        ));
        page.say(&if self.beyond_chance {
            "That is more than chance explains.".into()
        } else if self.after.iter().any(|habit| habit.beyond_chance) {
            "That fit could be chance, but you have a habit of your own.".into()
        } else if self.reactions < ENOUGH_REACTIONS {
            format!("There were too few rounds to tell that from chance; play over {ENOUGH_REACTIONS}.")
        } else {
            "These reactions could be chance. `rps explain --games` tries many more patterns.".into()
        });
        page.text
    }
}

fn describe(habit: &Habit) -> String {
    let reactions = [
        (habit.stick, "stuck with your move"),
        (habit.up, "went up, to what beats your move"),
        (habit.down, "went down, to what your move beats"),
    ];
    let (total, most) = (habit.stick + habit.up + habit.down, habit.stick.max(habit.up).max(habit.down));
    let start = format!("After a {}", habit.outcome);
    match reactions.iter().filter(|reaction| reaction.0 == most).collect::<Vec<_>>().as_slice() {
        _ if total == 0 => format!("{start}: nothing to go on."),
        [(_, what)] => {
            let verdict = if habit.beyond_chance { "a real habit" } else { "could be chance" };
            format!("{start} you {what}, {most} of {} ({verdict}).", counted(total, "time"))
        }
        _ => format!("{start} you had no favourite, in {}.", counted(total, "time")),
    }
}
