package offsetlab.spring;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import tools.jackson.databind.json.JsonMapper;

/** Reads a {@link Play} from each line of its input, and prints a line with its outcome. */
public final class Plays {
  private Plays() {}

  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    int status = 1;
    try (var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      var json = new JsonMapper();
      var topics = new Topics(new Broker().address);
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        Play play = json.readValue(line, Play.class);
        answers.println(json.writeValueAsString(outcome(play, topics)));
        answers.flush();
      }
      status = 0;
    } catch (Exception | LinkageError error) {
      error.printStackTrace();
    } finally {
      // The broker's threads would keep the JVM alive.
      Runtime.getRuntime().halt(status);
    }
  }

  private static Play.Outcome outcome(Play play, Topics topics) throws Exception {
    return switch (play.fault()) {
      case "crash" -> new ConsumerPlay(play, topics).crash();
      case "lost-leader" -> ProducerPlay.loseLeader(play);
      default -> play.program().equals("producer") ? ProducerPlay.refuse(play, topics) : new ConsumerPlay(play, topics).fail();
    };
  }
}
