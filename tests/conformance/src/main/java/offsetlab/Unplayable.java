package offsetlab;

/** The brokers at hand cannot vouch for a command. The message says why, and the replay ends. */
public final class Unplayable extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Unplayable(String reason) {
    super(reason);
  }
}
