package offsetlab;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The work that the script's application did with what a real broker gave one group or queue. */
public final class Effects {
  private final List<String> values = new ArrayList<>();
  private final List<String> duplicated = new ArrayList<>();
  private final Set<String> once = new HashSet<>();
  private final Set<String> twice = new HashSet<>();

  /** The identity is the broker's: a partition and offset, or a message id. */
  public void add(String identity, String value) {
    values.add(value);
    if (!once.add(identity) && twice.add(identity)) {
      duplicated.add(value);
    }
  }

  public void observe(String name, Answers answers) {
    answers.list(values, "effects", name);
    answers.list(duplicated, "duplicated", name);
  }
}
