package offsetlab;

/** The part of one script that one kind of broker plays. */
public interface Scenario {
  void register(Verbs verbs);

  /** Waits until the last command has had all its effects, then notes what can be seen. */
  void observe(Answers answers) throws Exception;

  /** Frees what the script created. */
  void end() throws Exception;
}
