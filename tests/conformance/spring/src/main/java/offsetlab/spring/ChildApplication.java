package offsetlab.spring;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import tools.jackson.databind.json.JsonMapper;

/**
 * An application in a process of its own, which can be killed. It prints each value that it is handed, and goes on
 * when it reads a line. It exits at the end of its input, so it cannot outlive the harness.
 */
record ChildApplication(Process process) implements AutoCloseable {
  /** The application stays in its handler for good once {@code goesOn} says no. */
  static ChildApplication start(Play play, String brokers, Predicate<String> goesOn) throws IOException {
    List<String> command = new ArrayList<>();
    if (play.program().equals("librdkafka")) {
      command.addAll(List.of("librdkafka-python", "-B", "tests/conformance/librdkafka/application.py", play.name()));
      command.add(play.properties());
    } else {
      command.add(ProcessHandle.current().info().command().orElseThrow());
      command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
      command.addAll(List.of("-cp", System.getProperty("java.class.path"), ChildApplication.class.getName()));
      command.add(new JsonMapper().writeValueAsString(play.forSpring()));
    }
    command.add(brokers);
    Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    var answers = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8);
    new Thread(() -> process.inputReader().lines().takeWhile(goesOn).forEach(value -> answers.println())).start();
    return new ChildApplication(process);
  }

  /** With SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  /** Takes a {@link Configuration} and the brokers' address. */
  public static void main(String[] arguments) {
    PrintStream handed = System.out;
    System.setOut(System.err);
    var answers = new Semaphore(0);
    Code.Work work =
        values -> {
          for (String value : values) {
            handed.println(value);
            answers.acquireUninterruptibly();
          }
        };
    try (var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      Application.start(new JsonMapper().readValue(arguments[0], Configuration.class), arguments[1], work);
      input.lines().forEach(line -> answers.release());
    } catch (IOException | RuntimeException error) {
      error.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
