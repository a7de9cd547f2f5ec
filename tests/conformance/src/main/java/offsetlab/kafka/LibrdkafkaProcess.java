package offsetlab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import offsetlab.Failure;

/** A child process with one real librdkafka client in it. {@code scripts/setup.sh} installs the interpreter. */
final class LibrdkafkaProcess {
  private static final List<String> PROGRAM = List.of("librdkafka-python", "-B", "tests/conformance/librdkafka/main.py");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What the client said of itself when it started. */
  final JsonNode started;

  private final Process process;
  private final Writer calls;
  private final BufferedReader answers;

  /** Throws {@link Failure} if the library refuses the settings. */
  LibrdkafkaProcess(String role, Object... arguments) throws IOException, InterruptedException {
    process = new ProcessBuilder(PROGRAM).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    calls = process.outputWriter(StandardCharsets.UTF_8);
    answers = process.inputReader(StandardCharsets.UTF_8);
    try {
      started = call(role, arguments);
    } catch (Failure refused) {
      kill();
      throw refused;
    }
  }

  /** Throws {@link Failure} with the name of the library's error. */
  JsonNode call(String method, Object... arguments) throws IOException {
    List<Object> call = new ArrayList<>(Arrays.asList(arguments));
    call.add(0, method);
    calls.write(JSON.writeValueAsString(call) + "\n");
    calls.flush();
    String line = answers.readLine();
    if (line == null) {
      throw new IOException("the librdkafka process ended in " + call);
    }
    JsonNode answer = JSON.readTree(line);
    if (answer.has("error")) {
      throw new Failure(answer.get("error").asText());
    }
    return answer.get("result");
  }

  /** kill -9. */
  void kill() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }
}
