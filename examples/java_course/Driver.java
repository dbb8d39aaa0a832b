import java.util.Scanner;

/** Plays a student's Bot over the line protocol. rps gives it the name of the student's class. */
public class Driver {
    public static void main(String[] arguments) throws Exception {
        Bot bot = (Bot) Class.forName(arguments[0]).getDeclaredConstructor().newInstance();
        System.out.println(bot.next(null));
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            System.out.println(bot.next(Bot.Move.values()["RPS".indexOf(input.nextLine())]));
        }
    }
}
