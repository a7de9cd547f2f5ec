package offsetlab;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Which code plays which command. */
public final class Verbs {
  /** Throws {@link Failure} for an error that the real system gives. */
  public interface Action {
    void play(Command command) throws Exception;
  }

  private record Entry(String verb, Predicate<Command> accepts, Action action) {}

  private final List<Entry> entries = new ArrayList<>();

  public void on(String verb, Action action) {
    entries.add(new Entry(verb, command -> true, action));
  }

  /** For a verb such as {@code commit}, whose meaning depends on what the name stands for. */
  public void on(String verb, Predicate<String> knowsName, Action action) {
    entries.add(new Entry(verb, command -> knowsName.test(command.name()), action));
  }

  /** For a verb that a class plays only with certain settings. */
  public void when(String verb, Predicate<Command> accepts, Action action) {
    entries.add(new Entry(verb, accepts, action));
  }

  public Action find(Command command) {
    return entries.stream()
        .filter(entry -> entry.verb().equals(command.verb()) && entry.accepts().test(command))
        .map(Entry::action)
        .findFirst()
        .orElseThrow(() -> new Unplayable("the harness has no `" + command.verb() + "` for this"));
  }
}
