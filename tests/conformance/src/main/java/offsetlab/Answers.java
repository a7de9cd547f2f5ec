package offsetlab;

import java.util.ArrayList;
import java.util.List;

/** What could be seen after one command, as answers to the script language's questions. */
public final class Answers {
  /** A partition, by the topic's name in the script. */
  public record Partition(String topic, int partition) {}

  /** An empty list is the language's {@code none}. A null item is a tombstone. */
  record Answer(List<Object> query, List<?> answer) {}

  private static final List<Object> ERROR = List.of("error");

  private final List<Answer> all = new ArrayList<>();

  public void list(List<?> items, Object... query) {
    all.add(new Answer(List.of(query), new ArrayList<>(items)));
  }

  public void one(Object itemOrNull, Object... query) {
    list(itemOrNull == null ? List.of() : List.of(itemOrNull), query);
  }

  /** An error that surfaced after its call had returned. One that the verb itself threw comes first. */
  public void error(String name) {
    all.replaceAll(each -> each.query().equals(ERROR) && each.answer().isEmpty() ? new Answer(ERROR, List.of(name)) : each);
  }

  List<Answer> all() {
    return all;
  }
}
