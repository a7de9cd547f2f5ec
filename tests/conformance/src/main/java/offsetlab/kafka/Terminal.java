package offsetlab.kafka;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** What a tool writes to standard output and standard error, together, as a terminal shows it. */
final class Terminal {
  private Terminal() {}

  static String capture(Errors.Call tool) throws Exception {
    PrintStream out = System.out;
    PrintStream err = System.err;
    var screen = new ByteArrayOutputStream();
    System.setOut(divert(out, screen));
    System.setErr(divert(err, screen));
    try {
      tool.run();
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
    return screen.toString(StandardCharsets.UTF_8);
  }

  /** The broker's threads go on logging to the usual place. */
  private static PrintStream divert(OutputStream usual, OutputStream screen) {
    Thread tool = Thread.currentThread();
    var stream =
        new OutputStream() {
          @Override
          public void write(int letter) throws IOException {
            (Thread.currentThread() == tool ? screen : usual).write(letter);
          }
        };
    return new PrintStream(stream, true, StandardCharsets.UTF_8);
  }
}
